package al

import "slices"

// egal is exploration guided active learning, one image at a time as in [R] 4: the
// densest candidate whose similarity to every labelled image is at most β. β starts
// at α, and when no candidate is left becomes the lower quartile of those similarities.
type egal struct {
	*similarity
	beta float32
}

func (e *egal) Criterion(l *Learner, held []int) Criterion {
	if e.similarity == nil {
		e.similarity = newSimilarity(l)
		e.beta = e.alpha
	}
	nearest := e.toLabelled(l, held)
	return Criterion{
		Gain: func(j int, _ float32) float32 { return e.density[j] },
		Narrow: func(open func(j int) bool) func(j int) bool {
			var left []float32
			for j, m := range nearest {
				if open(j) {
					left = append(left, m)
				}
			}
			if len(left) > 0 && slices.Min(left) > e.beta {
				slices.Sort(left)
				e.beta = left[len(left)/4]
			}
			return func(j int) bool { return nearest[j] <= e.beta && open(j) }
		},
	}
}
