package stats

import (
	"math"
	"slices"
)

// Median returns the middle value, or the mean of the two in the middle. It is NaN for no values.
func Median[T float32 | float64](values []T) T {
	if len(values) == 0 {
		return T(math.NaN())
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Logistic turns log odds into a chance.
func Logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
