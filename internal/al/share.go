package al

import (
	"context"
	"math"
	"slices"
)

// Share divides the kernel between two encoders, each of whose blocks would fill it alone.
type Share struct {
	// Second marks the blocks of the second encoder.
	Second []bool
	// Usual is the median of that one's share λ, and Spread that of λ's log odds.
	Usual, Spread float64
}

// Balance scales the second encoder's blocks by the most probable λ, and the others by 1 − λ.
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
		h, share := s.at(odds, typical)
		gradient := make([]float64, len(h.Relevance)+1)
		for _, e := range evidence {
			e.addGradient(gradient, h)
		}
		slope := (usual - odds) / (s.Spread * s.Spread)
		for b, second := range s.Second {
			if second {
				slope += (1 - share) * gradient[b]
			} else {
				slope -= share * gradient[b]
			}
		}
		odds += math.Copysign(reach/float64(int(2)<<round), slope)
	}
	h, _ := s.at(odds, typical)
	return h
}

func (s Share) at(logOdds float64, typical Hyperparameters) (h Hyperparameters, share float64) {
	share = 1 / (1 + math.Exp(-logOdds))
	h = Hyperparameters{Relevance: slices.Clone(typical.Relevance), Noise: typical.Noise}
	for b, second := range s.Second {
		if second {
			h.Relevance[b] *= share
		} else {
			h.Relevance[b] *= 1 - share
		}
	}
	return h, share
}
