package stats

import (
	"math"
	"testing"
)

func TestAlphaMatchesTheKrippendorffPackage(t *testing.T) {
	// The expected values are krippendorff.alpha's, from the Python package.
	units := [][]float64{{1, 1, 2}, {3, 3}, {2, 5, 2, 2}, {4}, {5, 5, 5}, {1, 4}, {2, 2, 3, 3}, {4, 4}}
	if got, ok := NominalAlpha(units); !ok || math.Abs(got-0.47558386411889597) > 1e-12 {
		t.Errorf("nominal alpha is %v", got)
	}
	if got, ok := IntervalAlpha(units); !ok || math.Abs(got-0.4772214704555705) > 1e-12 {
		t.Errorf("interval alpha is %v", got)
	}
}

func TestAlphaIsUndefinedWithoutPairsOrVariation(t *testing.T) {
	for _, units := range [][][]float64{nil, {{1}, {2}}, {{0.1, 0.1}, {0.1, 0.1, 0.1}, {0.1, 0.1}}} {
		_, nominal := NominalAlpha(units)
		_, interval := IntervalAlpha(units)
		if nominal || interval {
			t.Errorf("%v: nominal %v, interval %v", units, nominal, interval)
		}
	}
}
