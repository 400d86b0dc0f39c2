package al

import (
	"maps"
	"slices"
)

const (
	// maxHeld is how many held images, the latest, are conditioned on.
	maxHeld = 256
	// twinShare is the squared posterior correlation above which two images count as near-duplicates.
	twinShare = 0.8
)

// heldPosterior is the posterior as it will be once the held images have labels. The
// covariance does not depend on those labels, so it is known already.
type heldPosterior struct {
	// factor has a row f for each held image; the covariance is c(x,z) − Σ f(x)f(z).
	factor   Matrix
	variance []float32
	// twin marks near-duplicates of a held image. It is nil if nothing is held.
	twin []bool
}

// condition treats the held images as labelled, jointly. It commits nothing, so a hold can end without a trace.
func (l *Learner) condition(held []int) heldPosterior {
	held = held[max(len(held)-maxHeld, 0):]
	maps.DeleteFunc(l.columns, func(j int, _ []float32) bool { return !slices.Contains(held, j) })
	if len(held) == 0 {
		return heldPosterior{variance: l.variance}
	}
	columns := l.covariances(held, func(positions []int) points { return l.work.gather(gather(held, positions)) })
	for i, j := range held {
		if l.columns[j] == nil {
			l.columns[j] = slices.Clone(columns.Row(i))
		}
	}
	whitener := smallInverseRoot(columns.gatherColumns(held), gather(l.variance, held), l.model.Noise())
	o := heldPosterior{factor: Multiply(whitener, columns), variance: slices.Clone(l.variance), twin: make([]bool, l.candidates)}
	explain(o.variance, o.factor)
	Parallel(l.candidates, 1<<12, func(lo, hi int) {
		for i, h := range held {
			for j, c := range columns.Row(i)[lo:hi] {
				if l.twins(c, h, lo+j) {
					o.twin[lo+j] = true
				}
			}
		}
	})
	return o
}

// twins reports whether the candidates i and j, whose covariance is c, are near-duplicates.
func (l *Learner) twins(c float32, i, j int) bool {
	return c*abs(c) > twinShare*l.variance[i]*l.variance[j]
}
