package features

import (
	"image"
	"math"

	"labeler/internal/simd"
)

// PixelsView names the statistics of sharpness, noise and colour that resizing hides from the encoder.
const PixelsView = "pixels"

// pyramidLevels is the number of scales, each half the last, at which sharpness is measured.
const pyramidLevels = 4

// pixelStatistics describes an image by its full-resolution tiles and its resized whole.
// Every entry is of order one, and is the same however the image is turned:
//
//	 0-31  sharpness of the tiles at four scales
//	32-63  the same after a median filter, which sees blur through speckle
//	64-71  sharpness of the resized whole
//	72-83  shares of pixels that stand out from their neighbours
//	84-99  brightness, clipping and colour
func pixelStatistics(whole *image.NRGBA, tiles []*image.NRGBA) []float32 {
	var raw, despeckled []plane
	for i, tile := range tiles {
		raw = append(raw, luma(tile))
		despeckled = append(despeckled, raw[i].median())
	}
	speckle := speckleShares(raw, despeckled)
	var stats []float64
	for _, planes := range [][]plane{raw, despeckled} {
		stats = appendSharpness(stats, planes)
		for range pyramidLevels - 1 {
			for i := range planes {
				planes[i] = planes[i].halved()
			}
			stats = appendSharpness(stats, planes)
		}
	}
	wholeLuma := luma(whole)
	stats = appendSharpness(stats, []plane{wholeLuma})
	for _, share := range speckle {
		stats = append(stats, 4*share, math.Log10(share+1e-3))
	}
	stats = appendColour(appendBrightness(stats, wholeLuma), whole)

	out := make([]float32, len(stats))
	for i, s := range stats {
		out[i] = float32(s)
	}
	return out
}

// speckleShares returns the shares of pixels that the median filter moved by at least 4 grey levels, 8, and so on.
func speckleShares(raw, despeckled []plane) (shares [6]float64) {
	const shortest = 4 * simd.SubLevels
	all := 0
	for i, p := range raw {
		all += len(p.pix)
		for k, moved := 0, int32(1); k < len(shares) && moved > 0; k++ {
			moved = simd.CountApart(p.pix, despeckled[i].pix, shortest<<k)
			shares[k] += float64(moved)
		}
	}
	for k := range shares {
		shares[k] /= float64(max(all, 1))
	}
	return shares
}

// appendSharpness appends the log of four sizes of the gradient, and of the Laplacian.
func appendSharpness(stats []float64, planes []plane) []float64 {
	var gradient, laplacian histogram
	for _, p := range planes {
		if p.width < 3 {
			continue
		}
		gradients, laplacians := make([]int16, p.width-2), make([]int16, p.width-2)
		for y := range p.height - 2 {
			simd.Derivatives(gradients, laplacians, p.pix[y*p.width:], p.width)
			gradient.add(gradients)
			laplacian.add(laplacians)
		}
	}
	for _, h := range []*histogram{&gradient, &laplacian} {
		mean, rms := h.moments()
		for _, size := range []float64{mean, rms, h.quantile(0.5), h.quantile(0.9)} {
			stats = append(stats, math.Log(size+0.1))
		}
	}
	return stats
}

func appendBrightness(stats []float64, p plane) []float64 {
	var h histogram
	h.add(p.pix)
	mean, rms := h.moments()
	contrast := math.Sqrt(max(rms*rms-mean*mean, 0))
	return append(stats, mean/64, math.Log(mean+1), math.Log(contrast+1),
		h.quantile(0.05)/64, h.quantile(0.5)/64, h.quantile(0.95)/64,
		math.Log10(1-h.shareFrom(5)+1e-2), math.Log10(h.shareFrom(251)+1e-2))
}

// appendColour appends the mean and log spread of two opponent colours, saturation and value.
func appendColour(stats []float64, img *image.NRGBA) []float64 {
	var redGreen, yellowBlue, saturation, value sums
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		r, g, b := int64(p[0]), int64(p[1]), int64(p[2])
		highest := max(r, g, b)
		redGreen = redGreen.with(r - g)
		yellowBlue = yellowBlue.with((r+g)>>1 - b)
		saturation = saturation.with(highest - min(r, g, b))
		value = value.with(highest >> 1)
	}
	n := float64(len(img.Pix) / 4)
	for _, s := range []sums{redGreen, yellowBlue, saturation, value} {
		mean := float64(s.values) / n
		spread := math.Sqrt(max(float64(s.squares)/n-mean*mean, 0))
		stats = append(stats, mean/32, math.Log(spread+1))
	}
	return stats
}

type sums struct{ values, squares int64 }

func (s sums) with(v int64) sums { return sums{s.values + v, s.squares + v*v} }
