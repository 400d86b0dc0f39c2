package features

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/draw"
	"pgregory.net/rapid"

	"labeler/internal/imagefile/imagetest"
)

func statisticsOf(img *image.NRGBA) []float32 { return pixelStatistics(img, []*image.NRGBA{img}) }

func TestTheMedianFilterRepeatsTheEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 20).Draw(t, "width"), rapid.IntRange(1, 5).Draw(t, "height")
		p := plane{rapid.SliceOfN(rapid.Int16Range(0, 20), width*height, width*height).Draw(t, "pixels"), width, height}
		for i, got := range p.median().pix {
			var around []int16
			for n := range 9 {
				around = append(around, p.row(i/width + n/3 - 1)[min(max(i%width+n%3-1, 0), width-1)])
			}
			if slices.Sort(around); got != around[4] {
				t.Fatalf("pixel %d is %d, want %d", i, got, around[4])
			}
		}
	})
}

func TestStatisticsAreFiniteForAnyImage(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 90}, {90, 1}, {40, 40}} {
		for _, img := range []*image.NRGBA{image.NewNRGBA(image.Rectangle{Max: size}), (*image.NRGBA)(imagetest.Scene(size.X, size.Y, 1))} {
			if stats := statisticsOf(img); len(stats) != 100 || !plausible(stats) {
				t.Errorf("%v: %v", size, stats)
			}
		}
	}
}

func TestBlurShowsThroughSpeckle(t *testing.T) {
	const despeckledGradient, speckledShare = 32, 80
	sharp := (*image.NRGBA)(imagetest.Scene(32, 32, 1))
	small, blurred := image.NewNRGBA(image.Rect(0, 0, 3, 3)), image.NewNRGBA(sharp.Rect)
	draw.CatmullRom.Scale(small, small.Rect, sharp, sharp.Rect, draw.Src, nil)
	draw.CatmullRom.Scale(blurred, blurred.Rect, small, small.Rect, draw.Src, nil)
	clean := statisticsOf(blurred)
	for _, img := range []*image.NRGBA{sharp, blurred} {
		for i := 0; i < len(img.Pix); i += 4 * 11 {
			copy(img.Pix[i:], []uint8{255, 255, 255})
		}
	}
	a, b := statisticsOf(sharp), statisticsOf(blurred)
	if a[despeckledGradient] < b[despeckledGradient]+0.3 || b[speckledShare] < clean[speckledShare]+0.2 {
		t.Errorf("gradients %v and %v; speckle %v and %v", a[despeckledGradient], b[despeckledGradient], b[speckledShare], clean[speckledShare])
	}
}

func BenchmarkPixelStatistics(b *testing.B) {
	img, random := image.NewNRGBA(image.Rect(0, 0, 240, 240)), rand.New(rand.NewPCG(1, 1))
	for i := range img.Pix {
		img.Pix[i] = uint8(100 + random.IntN(20))
	}
	for b.Loop() {
		pixelStatistics(img, []*image.NRGBA{img})
	}
}
