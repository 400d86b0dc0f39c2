package demo

import (
	"image/color"
	"math/rand/v2"

	"git.sr.ht/~sbinet/gg"
)

// canvas is an image being drawn, with the source of all that varies in it.
type canvas struct {
	*gg.Context
	random *rand.Rand
}

// rgb is a colour written as 0xRRGGBB.
type rgb uint32

const (
	white rgb = 0xffffff
	ink   rgb = 0x161c2e
)

func (v rgb) alpha(opacity float64) color.NRGBA {
	return color.NRGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: uint8(255 * opacity)}
}

func (c canvas) between(low, high float64) float64 { return low + (high-low)*c.random.Float64() }

func pick[T any](c canvas, choices ...T) T { return choices[c.random.IntN(len(choices))] }

// paint fills the current path.
func (c canvas) paint(colour rgb, opacity float64) {
	c.SetColor(colour.alpha(opacity))
	c.Fill()
}

// trace strokes the current path, with a thickness that scales as its coordinates do.
func (c canvas) trace(colour rgb, opacity, thickness float64) {
	c.SetLineWidth(c.at(0, 0).Distance(c.at(thickness, 0)))
	c.SetColor(colour.alpha(opacity))
	c.Stroke()
}

// shade fills the current path with colours that are evenly spaced from one height to another.
func (c canvas) shade(top, bottom float64, colours ...color.NRGBA) {
	from, to := c.at(0, top), c.at(0, bottom)
	gradient := gg.NewLinearGradient(from.X, from.Y, to.X, to.Y)
	for i, colour := range colours {
		gradient.AddColorStop(float64(i)/float64(len(colours)-1), colour)
	}
	c.SetFillStyle(gradient)
	c.Fill()
}

// at returns the pixel at which a point is drawn.
func (c canvas) at(x, y float64) gg.Point {
	x, y = c.TransformPoint(x, y)
	return gg.Point{X: x, Y: y}
}

func (c canvas) dot(x, y, radius float64, colour rgb, opacity float64) {
	c.DrawCircle(x, y, radius)
	c.paint(colour, opacity)
}
