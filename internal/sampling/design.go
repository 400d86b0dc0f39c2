package sampling

import (
	"maps"

	"labeler/internal/question"
)

// Audit is an image that was answered blind.
type Audit struct {
	Image question.ImageID
	Draw  float64
	// Event is shared by audits that may err together, and 0 for one that stands alone.
	Event int
	// EventTaught says that most of its event has been labelled for the model, which makes it easier than the rest.
	EventTaught bool
}

// Design says how the audits were drawn.
type Design struct {
	Batches Batches
	rounds  int
	// frontiers holds, by batch, the highest draw among the ordinary audits.
	frontiers []float64
	// uniform holds the audits that are a uniform sample of their batch.
	uniform map[question.ImageID]bool
	// chances holds the chance with which each audit was drawn.
	chances map[question.ImageID]float64
	audits  map[question.ImageID]Audit
}

// NewDesign works out each audit's chance. Ordinary audits are asked in order of draw, so every
// image of a batch had the chance of the highest draw among them, or more if a round favoured it.
func NewDesign(batches Batches, rounds []Round, audits []Audit) Design {
	design := Design{Batches: batches, uniform: map[question.ImageID]bool{}, chances: map[question.ImageID]float64{}, audits: map[question.ImageID]Audit{}}
	picked := map[question.ImageID]bool{}
	for _, round := range rounds {
		for _, pick := range round.Picks {
			picked[pick.Image] = true
		}
	}
	frontiers := make([]float64, batches.Len())
	for _, round := range rounds {
		for index, frontier := range round.Frontiers {
			frontiers[index] = max(frontiers[index], frontier)
		}
	}
	untaught := make([]int, batches.Len())
	for _, audit := range audits {
		index := batches.Of(audit.Image)
		if !picked[audit.Image] {
			frontiers[index] = max(frontiers[index], audit.Draw)
		}
		if !audit.EventTaught {
			untaught[index]++
		}
	}
	for _, audit := range audits {
		frontier := frontiers[batches.Of(audit.Image)]
		// Once nearly every event has been taught, so have those of the unlabelled images.
		audit.EventTaught = audit.EventTaught && untaught[batches.Of(audit.Image)] >= minLabelled
		design.audits[audit.Image] = audit
		design.uniform[audit.Image] = audit.Draw <= frontier && !audit.EventTaught
		design.chances[audit.Image] = max(frontier, minChance)
	}
	design.frontiers = frontiers
	design.rounds = len(rounds)
	for _, round := range rounds {
		design.raiseChances(round)
	}
	return design
}

const (
	// minChance keeps a weight finite.
	minChance = 1e-12
	// taughtEventRest is the share of a taught event's frames that stay unlabelled, being kept for audits.
	taughtEventRest = 0.2
)

// raiseChances allows for a round, as far as it has been answered.
func (d Design) raiseChances(round Round) {
	var reached float64
	for _, pick := range round.Picks {
		if _, audited := d.chances[pick.Image]; audited && pick.Draw > d.frontiers[d.Batches.Of(pick.Image)] {
			reached = max(reached, pick.key())
		}
	}
	for _, pick := range round.Picks {
		if chance, audited := d.chances[pick.Image]; audited {
			d.chances[pick.Image] = max(chance, min(1, reached*pick.Priority))
		}
	}
}

// After returns the design as it will be once a new round has been answered.
func (d Design) After(round Round) Design {
	d.chances = maps.Clone(d.chances)
	for _, pick := range round.Picks {
		d.chances[pick.Image] = max(d.chances[pick.Image], d.frontiers[d.Batches.Of(pick.Image)], minChance)
	}
	d.raiseChances(round)
	return d
}

// Uniform reports whether an image is an audit that needs no weight within its batch.
func (d Design) Uniform(id question.ImageID) bool { return d.uniform[id] }

// HasRounds reports whether any audits were drawn with unequal chances.
func (d Design) HasRounds() bool { return d.rounds > 0 }

// Event returns the event that an audit shares with others, or 0.
func (d Design) Event(id question.ImageID) int { return d.audits[id].Event }

// Unlabelled returns how many unlabelled images an audit stands for: all that it does, but itself.
func (d Design) Unlabelled(id question.ImageID) float64 {
	others := max(0, d.Weight(id)-1)
	if d.audits[id].EventTaught {
		return taughtEventRest * others
	}
	return others
}

// Weight returns how many images an audit stands for, or 0 if the image is no audit.
func (d Design) Weight(id question.ImageID) float64 {
	if chance, audited := d.chances[id]; audited {
		return 1 / chance
	}
	return 0
}
