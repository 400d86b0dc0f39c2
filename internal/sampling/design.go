package sampling

import "labeler/internal/question"

// Audit is an image that was answered blind.
type Audit struct {
	Image question.ImageID
	Draw  float64
}

// Design says how the audits were drawn.
type Design struct {
	Batches Batches
	// frontiers holds, by batch, the highest draw among the ordinary audits.
	frontiers []float64
	// uniform holds the audits that are a uniform sample of their batch.
	uniform map[question.ImageID]bool
	// chances holds the chance with which each audit was drawn.
	chances map[question.ImageID]float64
}

// NewDesign works out each audit's chance. Ordinary audits are asked in order of draw, so every
// image of a batch had the chance of the highest draw among them, or more if a round favoured it.
func NewDesign(batches Batches, rounds []Round, audits []Audit) Design {
	design := Design{Batches: batches, uniform: map[question.ImageID]bool{}, chances: map[question.ImageID]float64{}}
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
	for _, audit := range audits {
		if index := batches.Of(audit.Image); !picked[audit.Image] {
			frontiers[index] = max(frontiers[index], audit.Draw)
		}
	}
	for _, audit := range audits {
		frontier := frontiers[batches.Of(audit.Image)]
		design.uniform[audit.Image] = audit.Draw <= frontier
		design.chances[audit.Image] = max(frontier, minChance)
	}
	design.frontiers = frontiers
	for _, round := range rounds {
		design.raiseChances(round)
	}
	return design
}

// minChance keeps a weight finite.
const minChance = 1e-12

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

// Uniform reports whether an image is an audit that needs no weight within its batch.
func (d Design) Uniform(id question.ImageID) bool { return d.uniform[id] }

// Weight returns how many images an audit stands for, or 0 if the image is no audit.
func (d Design) Weight(id question.ImageID) float64 {
	if chance, audited := d.chances[id]; audited {
		return 1 / chance
	}
	return 0
}
