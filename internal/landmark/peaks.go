package landmark

import (
	"cmp"
	"image"
	"slices"

	"labeler/internal/simd"
)

const (
	// maxPeaks leaves room for every look-alike, such as four paws seen twice.
	maxPeaks = 8
	// A peak's centre is the mean of what stands above this share of its height, within peakRadius.
	peakFloor  = 0.3
	peakRadius = 2
	// faintest keeps the logarithm of a flat map finite.
	faintest = 1e-3
)

// heatMap views one point's map within a matrix that has a row a cell, and subcells columns a point.
type heatMap struct {
	values simd.Matrix
	grid   image.Point
	point  int
}

type peak struct {
	at     complex128
	height float64
}

func mapPosition(x, y int) complex128 { return complex(float64(x)+0.5, float64(y)+0.5) * mapStep }

func (h heatMap) value(x, y int) *float32 {
	return &h.values.Row(y/split*h.grid.X + x/split)[h.point*subcells+y%split*split+x%split]
}

// around visits the map's values within a radius of (x, y).
func (h heatMap) around(x, y, radius int, visit func(x, y int, value float32)) {
	for v := max(y-radius, 0); v <= min(y+radius, split*h.grid.Y-1); v++ {
		for u := max(x-radius, 0); u <= min(x+radius, split*h.grid.X-1); u++ {
			visit(u, v, *h.value(u, v))
		}
	}
}

// peaks returns the highest local maxima, of which there is at least one.
func (h heatMap) peaks() []peak {
	var tops []image.Point
	for y := range split * h.grid.Y {
		for x := range split * h.grid.X {
			height := *h.value(x, y)
			top := height > faintest
			if top {
				h.around(x, y, 1, func(_, _ int, other float32) { top = top && other <= height })
			}
			if top {
				tops = append(tops, image.Pt(x, y))
			}
		}
	}
	if len(tops) == 0 {
		return []peak{{mapPosition(h.grid.X*split/2, h.grid.Y*split/2), faintest}}
	}
	slices.SortStableFunc(tops, func(a, b image.Point) int { return cmp.Compare(*h.value(b.X, b.Y), *h.value(a.X, a.Y)) })
	peaks := make([]peak, min(len(tops), maxPeaks))
	for i := range peaks {
		height := *h.value(tops[i].X, tops[i].Y)
		var sum, mass complex128
		h.around(tops[i].X, tops[i].Y, peakRadius, func(x, y int, value float32) {
			weight := complex(float64(max(value-peakFloor*height, 0)), 0)
			sum += weight * mapPosition(x, y)
			mass += weight
		})
		peaks[i] = peak{sum / mass, float64(height)}
	}
	return peaks
}
