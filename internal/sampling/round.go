package sampling

import (
	"cmp"
	"slices"

	"labeler/internal/question"
)

// Round is a set of extra audits, drawn where they narrow one estimate most.
//
// It is a sequential Poisson sample (Ohlsson, 1998): each candidate has a priority, its key is its
// draw over its priority, and the lowest keys are asked. Once all keys up to k have an answer,
// an image had the chance min(1, k·priority) of being among them.
type Round struct {
	// Picks ascend by key. They include the audits that were there already.
	Picks []Pick `json:"picks"`
	// Frontiers holds, by batch, the highest draw among the ordinary audits when it began.
	Frontiers []float64 `json:"frontiers"`
	// Stopped says that the picks without an answer are no longer asked.
	Stopped bool `json:"stopped,omitempty"`
}

// Pick is an image in a round.
type Pick struct {
	Image    question.ImageID `json:"image"`
	Draw     float64          `json:"draw"`
	Priority float64          `json:"priority"`
}

func (p Pick) key() float64 { return p.Draw / p.Priority }

// NewRound picks from the candidates until it has the given number that are no audits yet. It reorders them.
func (d Design) NewRound(candidates []Pick, more int) Round {
	slices.SortFunc(candidates, func(a, b Pick) int { return cmp.Compare(a.key(), b.key()) })
	taken := 0
	for ; taken < len(candidates) && more > 0; taken++ {
		if d.Weight(candidates[taken].Image) == 0 {
			more--
		}
	}
	return Round{Picks: slices.Clone(candidates[:taken]), Frontiers: d.frontiers}
}

// Asked returns the picks of the rounds that go on, in the order in which they are asked.
func Asked(rounds []Round) (ids []question.ImageID) {
	for _, round := range rounds {
		for _, pick := range round.Picks {
			if !round.Stopped {
				ids = append(ids, pick.Image)
			}
		}
	}
	return ids
}
