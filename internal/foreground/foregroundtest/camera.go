// Package foregroundtest draws the frames of a fixed camera, for tests.
package foregroundtest

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
)

// Size is that of a frame.
var Size = image.Pt(640, 480)

// Camera looks at a ground of coloured stones. Each number is another place.
type Camera uint64

// Frame returns the scene in the light of that frame, with a clock that differs in every frame.
func (c Camera) Frame(number int) *image.RGBA {
	const stone = 10
	ground := rand.New(rand.NewPCG(uint64(c), 0))
	moment := rand.New(rand.NewPCG(uint64(c), uint64(number)+1))
	light := 0.6 + 0.4*moment.Float64()
	img := image.NewRGBA(image.Rectangle{Max: Size})
	for y := 0; y < Size.Y; y += stone {
		for x := 0; x < Size.X; x += stone {
			level := light * float64(70+ground.IntN(110))
			fill(img, image.Rect(x, y, x+stone, y+stone), color.RGBA{uint8(level * 0.8), uint8(level), uint8(level * 0.5), 255})
		}
	}
	for x := 0; x < 12*stone; x += stone {
		fill(img, image.Rect(x, 0, x+stone, 2*stone), color.Gray{uint8(255 * moment.IntN(2))})
	}
	return img
}

// AddAnimal draws one, smaller than a patch of the encoder, and returns where it is.
func AddAnimal(img *image.RGBA, number int) image.Rectangle {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	corner := image.Pt(random.IntN(Size.X-20), 80+random.IntN(Size.Y-100))
	area := image.Rectangle{corner, corner.Add(image.Pt(18, 12))}
	fill(img, area, color.RGBA{240, 60, 200, 255})
	return area
}

func fill(img *image.RGBA, area image.Rectangle, colour color.Color) {
	draw.Draw(img, area, image.NewUniform(colour), image.Point{}, draw.Src)
}
