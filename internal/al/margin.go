package al

import "math"

// margin is 1-vs-2 of [L] 5.1: the smallest gap between the two best classes.
type margin struct{}

func (margin) Criterion(l *Learner, _ []int) Criterion { return smallestGap(l, l.rivals()) }

// smallestGap ranks by the gap between a candidate's two largest values, or at random until there are two.
func smallestGap(l *Learner, values [][]float32) Criterion {
	if len(values) < 2 {
		return random{}.Criterion(l, nil)
	}
	return Criterion{Gain: func(j int, _ float32) float32 {
		first := float32(math.Inf(-1))
		second := float32(math.Inf(-1))
		for _, class := range values {
			if value := class[j]; value > first {
				second = first
				first = value
			} else if value > second {
				second = value
			}
		}
		return second - first
	}}
}
