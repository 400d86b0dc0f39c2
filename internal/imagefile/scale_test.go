package imagefile

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"labeler/internal/imagefile/bands"
	"labeler/internal/imagefile/imagetest"
)

// spot is 16-bit grey, with a square of 2 pixels at (4, 4) and one saturated pixel.
func spot(ground, level uint16) *Picture {
	img := image.NewGray16(image.Rect(0, 0, 64, 64))
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray16{ground}), image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(4, 4, 6, 6), image.NewUniform(color.Gray16{level}), image.Point{}, draw.Src)
	img.SetGray16(30, 30, color.Gray16{0xffff})
	return must(Parse(imagetest.PNG(img)))
}

func groundAndSpot(t *testing.T, p *Picture) [2]uint8 {
	img := must(p.Decode(t.Context()))
	return [2]uint8{img.NRGBAAt(0, 0).R, img.NRGBAAt(4, 4).R}
}

func TestSixteenBitsHaveContrastDespiteAHotPixel(t *testing.T) {
	for levels, want := range map[[2]uint16][2]uint8{
		{0, 4095}: {0, 232}, {100, 600}: {39, 235}, {7000, 7400}: {21, 234}, {0x2020, 0xc0c0}: {0x20, 0xc0}, {0, 0}: {0, 0},
	} {
		if got := groundAndSpot(t, spot(levels[0], levels[1])); got != want {
			t.Errorf("%v became %v, want %v", levels, got, want)
		}
	}
}

func TestASharedScaleKeepsBrightnessComparable(t *testing.T) {
	pictures := []*Picture{spot(60000, 65000)}
	for level := uint16(100); level <= 2000; level += 100 {
		pictures = append(pictures, spot(0, level))
	}
	var extremes []bands.Scale
	for _, p := range pictures {
		extremes = append(extremes, must(p.Extremes(t.Context())))
	}
	scale := pictures[0].Layout().Fit(extremes)
	dim, bright := groundAndSpot(t, pictures[10].WithScale(scale)), groundAndSpot(t, pictures[20].WithScale(scale))
	if dim[1] != 116 || bright[1] != 232 {
		t.Errorf("1000 and 2000 became %d and %d, by %v", dim[1], bright[1], scale)
	}
}
