package features

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"labeler/internal/phrase"
	"labeler/internal/simd"
)

const (
	// outlierFactor is how many times the usual length a row may have. A longer one shifts the mean of all.
	outlierFactor = 100
	// embeddingWidth is the width from which a row of zeros is a failed image, and not a measurement.
	embeddingWidth = 16
	// lengthSample is the number of rows from which the usual length is taken.
	lengthSample = 10_000
)

// checkRows names the rows that would spoil the model.
func (m *matrix) checkRows(paths []string, list string) error {
	length := func(row int) float64 { return math.Sqrt(float64(simd.Dot(m.Row(0, row), m.Row(0, row)))) }
	var sample []float64
	for row := 0; row < len(paths); row += 1 + len(paths)/lengthSample {
		if l := length(row); l > 0 && !math.IsInf(l, 0) {
			sample = append(sample, l)
		}
	}
	slices.Sort(sample)
	usual := math.Inf(1)
	if len(sample) > 0 {
		usual = sample[(len(sample)-1)/2]
	}

	var first error
	var others []string
	for row, path := range paths {
		var fault string
		switch l := length(row); {
		case !(l <= math.MaxFloat32): // too large a square is as bad
			fault = "holds NaN or infinity"
		case l > outlierFactor*usual:
			fault = fmt.Sprintf("is %.3g long, and most rows %.3g", l, usual)
		case l == 0 && m.width >= embeddingWidth:
			fault = "is all zeros"
		default:
			continue
		}
		if first == nil {
			first = fmt.Errorf("the row of %s (line %d of %s) %s: mend it, or leave it out of both files", path, row+1, list, fault)
		} else {
			others = append(others, path)
		}
	}
	if len(others) > 0 {
		return errors.Join(first, fmt.Errorf("so too for %s: %s", phrase.Count(len(others), "other row"), phrase.List(others)))
	}
	return first
}
