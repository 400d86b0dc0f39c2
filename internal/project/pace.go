package project

import (
	"time"

	"labeler/internal/trainer"
)

const (
	// restFactor keeps fits that can wait to a quarter of one core.
	restFactor = 3
	// growthInterval is how often a pool that grows slowly is fitted anew.
	growthInterval = 20 * time.Second
	retryInterval  = 5 * time.Second
)

// lastFit is when the latest fit ran, from which follows when the next may.
type lastFit struct {
	started, ended time.Time
	failed         bool
}

// allows reports whether a fit for this need should start now.
func (f lastFit) allows(need trainer.Need, now time.Time) bool {
	rest := now.Sub(f.ended)
	rested := rest >= restFactor*f.ended.Sub(f.started)
	switch need {
	case trainer.FitNow:
		return !f.failed || rest >= retryInterval
	case trainer.FitSoon:
		return rested
	case trainer.FitLater:
		return rested && rest > growthInterval
	default:
		return false
	}
}
