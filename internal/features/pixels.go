package features

import (
	"image"
	"math"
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
	var speckle histogram
	for _, tile := range tiles {
		p := luma(tile)
		median := p.median()
		for i, v := range p.pix {
			speckle.add(v - median.pix[i])
		}
		raw, despeckled = append(raw, p), append(despeckled, median)
	}
	var stats []float64
	for _, planes := range [][]plane{raw, despeckled} {
		for range pyramidLevels {
			stats = appendSharpness(stats, planes)
			for i := range planes {
				planes[i] = planes[i].halved()
			}
		}
	}
	wholeLuma := luma(whole)
	stats = appendSharpness(stats, []plane{wholeLuma})
	for _, levels := range []int{4, 8, 16, 32, 64, 128} {
		share := speckle.shareFrom(levels)
		stats = append(stats, 4*share, math.Log10(share+1e-3))
	}
	stats = appendColour(appendBrightness(stats, wholeLuma), whole)

	out := make([]float32, len(stats))
	for i, s := range stats {
		out[i] = float32(s)
	}
	return out
}

// appendSharpness appends the log of four sizes of the gradient, and of the Laplacian.
func appendSharpness(stats []float64, planes []plane) []float64 {
	var gradient, laplacian histogram
	for _, p := range planes {
		for y := 1; y < p.height-1; y++ {
			above, here, below := p.row(y-1), p.row(y), p.row(y+1)
			for x := 1; x < p.width-1; x++ {
				left, right := here[x-1], here[x+1]
				gradient.add((abs(right-left) + abs(below[x]-above[x])) / 2)
				laplacian.add((left + right + above[x] + below[x] - 4*here[x]) / 4)
			}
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
	for _, v := range p.pix {
		h.add(v)
	}
	mean, rms := h.moments()
	contrast := math.Sqrt(max(rms*rms-mean*mean, 0))
	return append(stats, mean/64, math.Log(mean+1), math.Log(contrast+1),
		h.quantile(0.05)/64, h.quantile(0.5)/64, h.quantile(0.95)/64,
		math.Log10(1-h.shareFrom(5)+1e-2), math.Log10(h.shareFrom(251)+1e-2))
}

// appendColour appends the mean and log spread of two opponent colours, saturation and value.
func appendColour(stats []float64, img *image.NRGBA) []float64 {
	var sums, squares [4]int64
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		r, g, b := int64(p[0]), int64(p[1]), int64(p[2])
		for i, v := range [4]int64{r - g, (r+g)/2 - b, max(r, g, b) - min(r, g, b), max(r, g, b) / 2} {
			sums[i] += v
			squares[i] += v * v
		}
	}
	n := float64(len(img.Pix) / 4)
	for i := range sums {
		mean := float64(sums[i]) / n
		spread := math.Sqrt(max(float64(squares[i])/n-mean*mean, 0))
		stats = append(stats, mean/32, math.Log(spread+1))
	}
	return stats
}
