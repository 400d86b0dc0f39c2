package imagefile

import (
	"image"
	"math"

	"labeler/internal/simd"
)

// resample maps the top left w x h pixels of img, which may end inside its last column and row, to size,
// with an antialiased bicubic filter that gives the same bytes as Pillow. The image must be opaque.
func resample(img *image.NRGBA, w, h float64, size image.Point) *image.NRGBA {
	if float64(size.X) != w {
		out := image.NewNRGBA(image.Rect(0, 0, size.X, img.Rect.Dy()))
		bicubic(img.Rect.Dx(), w, size.X).Across(out.Pix, img.Pix, img.Stride, img.Rect.Dy())
		img = out
	}
	if float64(size.Y) != h {
		out := image.NewNRGBA(image.Rect(0, 0, img.Rect.Dx(), size.Y))
		bicubic(img.Rect.Dy(), h, size.Y).Down(out.Pix, img.Pix, img.Stride, img.Rect.Dx())
		img = out
	}
	return img
}

// bicubic makes count pixels of the first span of those available.
func bicubic(available int, span float64, count int) *simd.Filter {
	scale := span / float64(count)
	stretch := max(scale, 1)
	run := func(i int) (centre float64, first, end int) {
		centre = (float64(i) + 0.5) * scale
		return centre, max(int(centre-2*stretch+0.5), 0), min(int(centre+2*stretch+0.5), available)
	}
	longest := 0
	for i := range count {
		_, first, end := run(i)
		longest = max(longest, end-first)
	}
	filter := simd.NewFilter(available, longest)
	exact, weights := make([]float64, longest), make([]int32, longest)
	for i := range count {
		centre, first, end := run(i)
		sum := 0.0
		for j := range end - first {
			exact[j] = catmullRom((float64(first+j) + 0.5 - centre) / stretch)
			sum += exact[j]
		}
		for j, w := range exact[:end-first] {
			weights[j] = int32(math.Round(w / sum * (1 << simd.WeightBits)))
		}
		filter.Add(first, weights[:end-first])
	}
	return filter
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
