package features

import (
	"image"
	"math"
)

// subLevels is the number of steps in one grey level of a plane, enough to measure strong blur.
const subLevels = 16

// plane is a grey image.
type plane struct {
	pix           []int32
	width, height int
}

func newPlane(width, height int) plane {
	return plane{make([]int32, width*height), width, height}
}

func luma(img *image.NRGBA) plane {
	p := newPlane(img.Rect.Dx(), img.Rect.Dy())
	for i := range p.pix {
		c := img.Pix[4*i:][:3]
		p.pix[i] = (77*int32(c[0]) + 150*int32(c[1]) + 29*int32(c[2])) / (256 / subLevels)
	}
	return p
}

// row returns row y, or the nearest one that exists.
func (p plane) row(y int) []int32 {
	return p.pix[min(max(y, 0), p.height-1)*p.width:][:p.width]
}

func (p plane) halved() plane {
	out := newPlane(p.width/2, p.height/2)
	for y := range out.height {
		upper, lower, row := p.row(2*y), p.row(2*y+1), out.row(y)
		for x := range row {
			row[x] = (upper[2*x] + upper[2*x+1] + lower[2*x] + lower[2*x+1] + 2) / 4
		}
	}
	return out
}

// median filters by 3x3. With each column sorted, the median of nine is the middle one of
// the largest low, the middle middle and the smallest high.
func (p plane) median() plane {
	out := newPlane(p.width, p.height)
	type column struct{ low, middle, high int32 }
	for y := range p.height {
		above, here, below, row := p.row(y-1), p.row(y), p.row(y+1), out.row(y)
		sorted := func(x int) column {
			a, b, c := above[x], here[x], below[x]
			return column{min(a, b, c), middle(a, b, c), max(a, b, c)}
		}
		a, b := sorted(0), sorted(0)
		for x := range row {
			c := sorted(min(x+1, p.width-1))
			row[x] = middle(max(a.low, b.low, c.low), middle(a.middle, b.middle, c.middle), min(a.high, b.high, c.high))
			a, b = b, c
		}
	}
	return out
}

func middle(a, b, c int32) int32 { return max(min(a, b), min(max(a, b), c)) }

// abs has no branch, which noise would make unpredictable.
func abs(v int32) int32 { return (v ^ v>>31) - v>>31 }

// histogram counts magnitudes of plane values. Its summaries are in grey levels, and zero when it is empty.
type histogram struct {
	counts [256 * subLevels]int32
}

func (h *histogram) add(v int32) { h.counts[abs(v)]++ }

// countFrom counts the magnitudes of at least so many grey levels.
func (h *histogram) countFrom(levels int) (count int) {
	for _, n := range h.counts[levels*subLevels:] {
		count += int(n)
	}
	return count
}

func (h *histogram) moments() (mean, rms float64) {
	var sum, squares int64
	for v, n := range h.counts {
		sum += int64(n) * int64(v)
		squares += int64(n) * int64(v*v)
	}
	n := float64(max(h.countFrom(0), 1))
	return float64(sum) / n / subLevels, math.Sqrt(float64(squares)/n) / subLevels
}

// quantile interpolates inside the bin that holds it.
func (h *histogram) quantile(q float64) float64 {
	rest := q * float64(h.countFrom(0))
	for v, n := range h.counts {
		if rest < float64(n) {
			return (float64(v) + rest/float64(n)) / subLevels
		}
		rest -= float64(n)
	}
	return 0
}

func (h *histogram) shareFrom(levels int) float64 {
	return float64(h.countFrom(levels)) / float64(max(h.countFrom(0), 1))
}
