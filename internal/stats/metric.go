package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Of returns the metric's value on some misses, without a band. It is 0 for none.
func (m Metric) Of(misses Misses) float64 {
	if len(misses) == 0 {
		return 0
	}
	switch m {
	case RMSE:
		return math.Sqrt(floats.Dot(misses, misses) / float64(len(misses)))
	case MedianDistance:
		return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(misses)), nil)
	default:
		return stat.Mean(misses, nil)
	}
}
