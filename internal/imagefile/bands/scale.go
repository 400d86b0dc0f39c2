package bands

import (
	"math"
	"slices"
)

// Range gives the values that are shown as black and as white.
type Range struct {
	Black float64 `json:"black"`
	White float64 `json:"white"`
}

// Scale has a range for each band.
type Scale []Range

// Extremes returns the darkest and the brightest level of each band that holds over a square of two pixels a side.
// So a hot or a dead pixel counts for nothing, and a small bright spot does count.
func (m *Image) Extremes() Scale {
	extremes := make(Scale, len(m.Bands))
	above, row := make([]float64, m.Width), make([]float64, m.Width)
	for i := range m.Bands {
		darkest, brightest := math.Inf(1), math.Inf(-1)
		m.Bands[i].Row(0, above)
		for y := min(1, m.Height-1); y < m.Height; y++ {
			m.Bands[i].Row(y, row)
			for x := min(1, m.Width-1); x < m.Width; x++ {
				left := max(x-1, 0)
				low, high := min(row[x], row[left], above[x], above[left]), max(row[x], row[left], above[x], above[left])
				// NaN and the largest floats mark pixels without data.
				if low > -noData && high < noData {
					darkest = min(darkest, high)
					brightest = max(brightest, low)
				}
			}
			above, row = row, above
		}
		if !math.IsInf(darkest, 0) {
			// In a fine pattern the two can cross.
			extremes[i] = Range{Black: min(darkest, brightest), White: max(darkest, brightest)}
		}
	}
	return extremes
}

const noData = 1e30

// Fit returns one scale for images of this layout, from the Extremes of at least one of them.
func (l Layout) Fit(extremes []Scale) Scale {
	scale := make(Scale, l.Count)
	for band := range scale {
		var ranges []Range
		for _, image := range extremes {
			if l.Colours == RGB {
				// One range for all three keeps the colours.
				ranges = append(ranges, image...)
			} else {
				ranges = append(ranges, image[band])
			}
		}
		scale[band] = l.Type.widen(cover(ranges))
	}
	return scale
}

// cover spans the ranges, less any that reach far beyond the great majority, as an overexposed frame does.
func cover(ranges []Range) Range {
	var blacks, whites []float64
	for _, r := range ranges {
		blacks = append(blacks, r.Black)
		whites = append(whites, r.White)
	}
	slices.Sort(blacks)
	slices.Sort(whites)
	tenth := len(ranges) / 10
	usual := Range{Black: blacks[tenth], White: whites[len(whites)-1-tenth]}
	reach, covered := farBeyond*(usual.White-usual.Black), usual
	for _, r := range ranges {
		if r.Black >= usual.Black-reach {
			covered.Black = min(covered.Black, r.Black)
		}
		if r.White <= usual.White+reach {
			covered.White = max(covered.White, r.White)
		}
	}
	return covered
}

const (
	// farBeyond is in units of the usual range.
	farBeyond = 3
	// headroom leaves space for images brighter than those that were measured.
	headroom = 0.1
)

// widen returns the type's own range if the levels fill most of it, as a photo's do. Otherwise it adds headroom,
// and starts from zero where that costs little contrast, so that ratios of brightness are kept.
func (t Type) widen(r Range) Range {
	nominal, span := t.nominal(), r.White-r.Black
	if r.Black >= nominal.Black && r.White <= nominal.White && span >= (nominal.White-nominal.Black)/2 {
		return nominal
	}
	if span == 0 {
		return Range{Black: min(r.Black, 0), White: max(2*r.White, 1)}
	}
	r.White += headroom * span
	if r.Black >= 0 && r.Black <= span/2 {
		r.Black = 0
	} else {
		r.Black -= headroom * span
	}
	return r
}
