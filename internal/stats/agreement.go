package stats

import "gonum.org/v1/gonum/stat"

// NominalAlpha is Krippendorff's alpha for classes. A unit holds the answers
// that different people gave for one image. It is not defined, and ok is false,
// without a unit of two answers or when all answers are the same.
func NominalAlpha[C comparable](units [][]C) (alpha float64, ok bool) {
	return krippendorff(units, func(values []C) float64 {
		counts := map[C]int{}
		for _, v := range values {
			counts[v]++
		}
		differing := len(values) * len(values)
		for _, n := range counts {
			differing -= n * n
		}
		return float64(differing)
	})
}

// IntervalAlpha is NominalAlpha for sliders, with squared differences.
func IntervalAlpha(units [][]float64) (alpha float64, ok bool) {
	return krippendorff(units, func(values []float64) float64 {
		n := float64(len(values))
		return 2 * n * (n - 1) * stat.Variance(values, nil)
	})
}

// krippendorff is 1 − observed/expected disagreement, where disagreement sums
// a difference over all ordered pairs of values.
func krippendorff[V any](units [][]V, disagreement func([]V) float64) (float64, bool) {
	var pooled []V
	var observed float64
	for _, unit := range units {
		if len(unit) > 1 {
			pooled = append(pooled, unit...)
			observed += disagreement(unit) / float64(len(unit)-1)
		}
	}
	if len(pooled) == 0 {
		return 0, false
	}
	expected := disagreement(pooled) / float64(len(pooled)-1)
	if expected == 0 {
		return 0, false
	}
	return 1 - observed/expected, true
}
