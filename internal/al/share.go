package al

import (
	"context"
	"math"
	"slices"

	"labeler/internal/stats"
)

// Share divides part of the kernel between two sides, such as two encoders, each of whose blocks would fill that part alone.
type Share struct {
	// First and Second mark each side's blocks.
	First, Second []bool
	// Usual is the median of the second side's share λ, and Spread that of λ's log odds.
	Usual, Spread float64
	// A side whose share is below Negligible gets none.
	Negligible float64
}

// Balance scales the second side's blocks by the most probable λ, and the first's by 1 − λ.
// It bisects on the sign of the gradient.
func (s Share) Balance(ctx context.Context, typical Hyperparameters, evidence ...Evidence) Hyperparameters {
	const (
		reach  = 4.0
		rounds = 5
	)
	if len(s.Second) == 0 {
		return typical
	}
	usual := math.Log(s.Usual / (1 - s.Usual))
	odds := usual
	for round := 0; round < rounds && len(evidence) > 0 && ctx.Err() == nil; round++ {
		share := stats.Logistic(odds)
		h := s.at(share, typical)
		gradient := make([]float64, len(h.Relevance)+1)
		for _, e := range evidence {
			e.addGradient(gradient, h)
		}
		slope := (usual - odds) / (s.Spread * s.Spread)
		for b, second := range s.Second {
			if second {
				slope += (1 - share) * gradient[b]
			} else if s.First[b] {
				slope -= share * gradient[b]
			}
		}
		odds += math.Copysign(reach/float64(int(2)<<round), slope)
	}
	share := stats.Logistic(odds)
	if min(share, 1-share) < s.Negligible {
		share = math.Round(share)
	}
	return s.at(share, typical)
}

func (s Share) at(share float64, typical Hyperparameters) Hyperparameters {
	h := Hyperparameters{Relevance: slices.Clone(typical.Relevance), Noise: typical.Noise}
	for b, second := range s.Second {
		if second {
			h.Relevance[b] *= share
		} else if s.First[b] {
			h.Relevance[b] *= 1 - share
		}
	}
	return h
}
