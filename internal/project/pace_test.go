package project

import (
	"testing"
	"time"

	"labeler/internal/trainer"
)

func TestAFitWaitsAsLongAsItsNeedAllows(t *testing.T) {
	start := time.Unix(1_700_000_000, 0)
	last := lastFit{started: start, ended: start.Add(time.Second)}
	failed := last
	failed.failed = true
	for _, c := range []struct {
		last lastFit
		need trainer.Need
		wait time.Duration
	}{
		{last, trainer.FitNow, 0},
		{failed, trainer.FitNow, retryInterval},
		{last, trainer.FitSoon, restFactor * time.Second},
		{last, trainer.FitLater, growthInterval + 1},
	} {
		due := last.ended.Add(c.wait)
		if !c.last.allows(c.need, due) || c.wait > 0 && c.last.allows(c.need, due.Add(-time.Millisecond)) {
			t.Errorf("need %d does not wait for %v", c.need, c.wait)
		}
	}
	if last.allows(trainer.NoFit, start.Add(time.Hour)) {
		t.Error("a fit starts without need")
	}
}
