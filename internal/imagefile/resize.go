package imagefile

import (
	"image"
	"math"
)

// weightBits is Pillow's fixed-point precision; with it, resample gives the same bytes as Pillow.
const weightBits = 22

// resample maps the top left w x h pixels of img, which may end inside its last column and row, to size,
// with an antialiased bicubic filter. The image must be opaque.
func resample(img *image.NRGBA, w, h float64, size image.Point) *image.NRGBA {
	if float64(size.X) != w {
		img = resampleRows(img, bicubicTaps(img.Rect.Dx(), w, size.X))
	}
	if float64(size.Y) != h {
		img = resampleColumns(img, bicubicTaps(img.Rect.Dy(), h, size.Y))
	}
	return img
}

// tap is the run of source pixels that makes one output pixel.
type tap struct {
	first   int
	weights []int32
}

func bicubicTaps(available int, span float64, count int) []tap {
	scale := span / float64(count)
	stretch := max(scale, 1)
	taps := make([]tap, count)
	var exact []float64
	for i := range taps {
		centre := (float64(i) + 0.5) * scale
		first := max(int(centre-2*stretch+0.5), 0)
		end := min(int(centre+2*stretch+0.5), available)
		exact = exact[:0]
		sum := 0.0
		for j := first; j < end; j++ {
			w := catmullRom((float64(j) + 0.5 - centre) / stretch)
			exact, sum = append(exact, w), sum+w
		}
		taps[i] = tap{first, make([]int32, len(exact))}
		for j, w := range exact {
			taps[i].weights[j] = int32(math.Round(w / sum * (1 << weightBits)))
		}
	}
	return taps
}

func catmullRom(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((2.5-0.5*x)*x-4)*x + 2
	}
	return 0
}

func resampleRows(img *image.NRGBA, taps []tap) *image.NRGBA {
	out := image.NewNRGBA(image.Rect(0, 0, len(taps), img.Rect.Dy()))
	for y := range img.Rect.Dy() {
		src, dst := row(img, y), row(out, y)
		for x, t := range taps {
			blend(dst[4*x:], src[4*t.first:], 4, t.weights)
		}
	}
	return out
}

func resampleColumns(img *image.NRGBA, taps []tap) *image.NRGBA {
	out := image.NewNRGBA(image.Rect(0, 0, img.Rect.Dx(), len(taps)))
	for y, t := range taps {
		src, dst := img.Pix[t.first*img.Stride:], row(out, y)
		for x := 0; x < len(dst); x += 4 {
			blend(dst[x:], src[x:], img.Stride, t.weights)
		}
	}
	return out
}

// blend stores the weighted sum of pixels that lie step bytes apart.
func blend(dst, src []uint8, step int, weights []int32) {
	const half = 1 << (weightBits - 1)
	r, g, b := int32(half), int32(half), int32(half)
	for i, w := range weights {
		p := src[i*step:][:3]
		r += int32(p[0]) * w
		g += int32(p[1]) * w
		b += int32(p[2]) * w
	}
	putPixel(dst, r>>weightBits, g>>weightBits, b>>weightBits)
}
