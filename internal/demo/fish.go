package demo

import (
	"math"

	"labeler/internal/question"
)

// A fish is drawn with its snout at (0, 0) and the tip of its tail at (1, 0).
const (
	deepestAt = 0.36
	tailBase  = 0.8
	// wrist is half the depth of the body where the tail starts.
	wrist = 0.045
)

// fish draws one at a random place, and returns the right answers about it.
func (c canvas) fish(class question.ClassID, length float64) question.Answers {
	s := allSpecies[class-1]
	s.depth *= c.between(0.92, 1.08)
	size := length * pixelsPerCM

	c.Push()
	defer c.Pop()
	c.Translate(c.between(size/2+50, width-size/2-50), 0.47*height+c.between(-1, 1)*(175-size/3.5))
	c.Rotate(c.between(-0.3, 0.3))
	c.Scale(pick(c, size, -size), size)
	c.Translate(-0.5, 0)
	c.fins(s)
	c.body(s)
	c.face(s)

	var points []question.Point
	for _, p := range [][2]float64{{0, 0}, {deepestAt, -s.depth}, {tailBase, 0}, {deepestAt, s.depth}} {
		pixel := c.at(p[0], p[1])
		points = append(points, question.Point{X: math.Round(pixel.X), Y: math.Round(pixel.Y)})
	}
	return question.Answers{
		{Question: speciesQuestion, Class: class},
		{Question: lengthQuestion, Value: length},
		{Question: poseQuestion, Points: points},
	}
}

func (c canvas) fins(s species) {
	// The fins of the back and of the belly.
	for _, fin := range []struct{ side, start, reach float64 }{{-1, 0.22, s.depth + s.fin}, {1, 0.42, s.depth + 0.6*s.fin}} {
		y := fin.side * fin.reach
		c.MoveTo(fin.start, fin.side*0.75*s.depth)
		c.CubicTo(fin.start+0.06, y, 0.52, 1.12*y, 0.68, 0.86*y)
		c.CubicTo(0.79, 0.68*y, 0.76, 0.4*y, 0.7, 0)
		c.membrane(s.fins, s.trim, 0.3)
	}
	c.MoveTo(0.27, 0.8*s.depth)
	c.QuadraticTo(0.29, s.depth+0.07, 0.4, s.depth+0.08)
	c.QuadraticTo(0.4, s.depth, 0.36, 0.8*s.depth)
	c.membrane(s.fins, s.trim, 0.25)

	span := c.between(0.12, 0.16)
	c.MoveTo(tailBase-0.03, -wrist)
	c.CubicTo(0.85, -wrist, 0.88, -span, 0.98, -span)
	c.CubicTo(1.02-s.fork, -span/3, 1.02-s.fork, span/3, 0.98, span)
	c.CubicTo(0.88, span, 0.85, wrist, tailBase-0.03, wrist)
	c.membrane(s.tail, s.trim, 0.72)
}

// membrane fills the current path as a fin, with rays that fan out from a point of the spine.
func (c canvas) membrane(colour, trim rgb, root float64) {
	c.SetColor(colour.alpha(1))
	c.FillPreserve()
	c.ClipPreserve()
	defer c.ResetClip()
	c.trace(trim, 1, 0.022)
	for angle := -2.0; angle < 2; angle += 0.11 {
		c.DrawLine(root, 0, root+math.Cos(angle), math.Sin(angle))
	}
	c.trace(ink, 0.13, 0.004)
}

func (c canvas) outline(s species) {
	c.MoveTo(0, 0)
	c.CubicTo(s.snout, -0.4*s.depth, 0.14, -s.depth, deepestAt, -s.depth)
	c.CubicTo(0.62, -s.depth, 0.68, -wrist, tailBase, -wrist)
	c.QuadraticTo(tailBase+0.03, 0, tailBase, wrist)
	c.CubicTo(0.68, wrist, 0.62, s.depth, deepestAt, s.depth)
	c.CubicTo(0.14, s.depth, s.snout, 0.4*s.depth, 0, 0)
}

func (c canvas) body(s species) {
	c.outline(s)
	c.ClipPreserve()
	defer c.ResetClip()
	c.shade(-s.depth, s.depth, s.back.alpha(1), s.belly.alpha(1))
	s.markings(c)
	// Light from above rounds the body.
	c.outline(s)
	c.shade(-s.depth, s.depth, white.alpha(0.28), white.alpha(0.04), ink.alpha(0), ink.alpha(0.24))
}

// face draws the eye, mouth and gill, and the fin behind them.
func (c canvas) face(s species) {
	eyeX, eyeY := 0.11+s.snout/3, -0.24*s.depth
	c.dot(eyeX, eyeY, 0.031, 0xfff6dc, 1)
	c.dot(eyeX-0.002, eyeY, 0.022, ink, 1)
	c.dot(eyeX-0.009, eyeY-0.009, 0.007, white, 1)
	c.MoveTo(0.005, 0.006)
	c.QuadraticTo(0.03, 0.022, 0.055, 0.014)
	c.trace(ink, 0.55, 0.005)
	c.MoveTo(0.21, -0.35*s.depth)
	c.QuadraticTo(0.27, 0.1*s.depth, 0.19, 0.55*s.depth)
	c.trace(ink, 0.2, 0.006)

	flap := c.between(-0.02, 0.05)
	c.MoveTo(0.27, 0.03)
	c.CubicTo(0.43, flap-0.06, 0.47, flap+0.13, 0.27, 0.06)
	c.membrane(s.tail, s.tail, 0.2)
}
