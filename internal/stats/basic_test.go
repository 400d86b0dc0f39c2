package stats

import (
	"math"
	"slices"
	"testing"
)

func TestTheMedianLeavesItsValuesInTheirOrder(t *testing.T) {
	values := []float64{9, 1, 4, 2}
	if Median(values) != 3 || Median(values[:3]) != 4 || !math.IsNaN(Median(values[:0])) || !slices.Equal(values, []float64{9, 1, 4, 2}) {
		t.Errorf("the median of %v is %v", values, Median(values))
	}
}
