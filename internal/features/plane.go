package features

import (
	"image"
	"math"

	"labeler/internal/simd"
)

// plane is a grey image, in simd.SubLevels to a grey level.
type plane struct {
	pix           []int16
	width, height int
}

func newPlane(width, height int) plane {
	return plane{make([]int16, width*height), width, height}
}

func luma(img *image.NRGBA) plane {
	p := newPlane(img.Rect.Dx(), img.Rect.Dy())
	simd.Luma(p.pix, img.Pix)
	return p
}

// row returns row y, or the nearest one that exists.
func (p plane) row(y int) []int16 {
	return p.pix[min(max(y, 0), p.height-1)*p.width:][:p.width]
}

func (p plane) halved() plane {
	out := newPlane(p.width/2, p.height/2)
	for y := range out.height {
		simd.Halve(out.row(y), p.pix[2*y*p.width:], p.width)
	}
	return out
}

// median filters by 3x3, repeating the pixels at the edges.
func (p plane) median() plane {
	out := newPlane(p.width, p.height)
	// The order of the three rows does not matter, so each new one takes the place of the oldest.
	padded := newPlane(p.width+2, 3)
	for y := -1; y <= p.height; y++ {
		from, to := p.row(y), padded.row((y+1)%3)
		to[0] = from[0]
		copy(to[1:], from)
		to[p.width+1] = from[p.width-1]
		if y > 0 {
			simd.Median(out.row(y-1), padded.pix, padded.width)
		}
	}
	return out
}

const histogramBins = 256 * simd.SubLevels

// histogram counts values of a plane's range. Its summaries are in grey levels, and zero when it is empty.
type histogram struct {
	counts [histogramBins]int32
	total  int
}

func (h *histogram) add(values []int16) {
	for _, v := range values {
		h.counts[uint16(v)%histogramBins]++
	}
	h.total += len(values)
}

func (h *histogram) moments() (mean, rms float64) {
	var sum, squares int64
	for v, rest := int64(0), int64(h.total); rest > 0; v++ {
		n := int64(h.counts[v])
		sum += n * v
		squares += n * v * v
		rest -= n
	}
	n := float64(max(h.total, 1))
	return float64(sum) / n / simd.SubLevels, math.Sqrt(float64(squares)/n) / simd.SubLevels
}

// quantile interpolates inside the bin that holds it.
func (h *histogram) quantile(q float64) float64 {
	rest := q * float64(h.total)
	for v, n := range &h.counts {
		if rest < float64(n) {
			return (float64(v) + rest/float64(n)) / simd.SubLevels
		}
		rest -= float64(n)
	}
	return 0
}

// shareFrom returns the share of values of at least so many grey levels.
func (h *histogram) shareFrom(levels int) float64 {
	count := 0
	for _, n := range h.counts[levels*simd.SubLevels:] {
		count += int(n)
	}
	return float64(count) / float64(max(h.total, 1))
}
