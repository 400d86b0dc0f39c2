package demo

import (
	"image"
	"image/draw"
	"math"
)

const seabed = 0.86 * height

// water is the light at one camera.
type water struct{ surface, middle, depths, sand rgb }

// reef draws what a camera always sees.
func (c canvas) reef(w water) {
	c.flood(w)
	c.ridge(0.62*height, 45)
	c.paint(w.depths, 0.35)
	for range 7 {
		c.weed(c.between(0, width), c.between(130, 290), w.depths, 0.5)
	}
	c.ridge(0.75*height, 28)
	c.paint(w.depths, 0.75)
	c.ridge(seabed-12, 9)
	c.shade(seabed-70, height-20, w.middle.alpha(1), w.sand.alpha(1))
	for range 40 {
		size := c.between(1, 5)
		c.DrawEllipse(c.between(0, width), c.between(seabed+8, height), 1.7*size, size)
		c.paint(pick(c, w.depths, white), 0.22)
	}
	c.garden(c.between(20, 190), w)
	c.garden(width-c.between(20, 190), w)
	c.pole()
	c.bubbles(c.between(0, width), 8, 9)
}

// flood shades one column and repeats it, since a gradient is slow over the whole frame.
func (c canvas) flood(w water) {
	c.DrawRectangle(0, 0, 1, height)
	c.shade(0, seabed, w.surface.alpha(1), w.middle.alpha(1), w.depths.alpha(1))
	frame := c.Image().(draw.Image)
	for y := range height {
		draw.Draw(frame, image.Rect(0, y, width, y+1), image.NewUniform(frame.At(0, y)), image.Point{}, draw.Src)
	}
}

func (c canvas) sunbeams() {
	sun := c.between(0.1, 0.9) * width
	for range 3 {
		x, spread := c.between(-0.3, 1.3)*width, c.between(40, 150)
		c.MoveTo(sun, -0.7*height)
		c.LineTo(x, height)
		c.LineTo(x+spread, height)
		c.paint(white, 0.05)
	}
}

// ridge outlines rolling ground.
func (c canvas) ridge(level, swell float64) {
	long, short := c.between(0, 2*math.Pi), c.between(0, 2*math.Pi)
	c.MoveTo(0, height)
	for x := 0.0; x <= width; x += 8 {
		c.LineTo(x, level+swell*(math.Sin(x/130+long)+0.35*math.Sin(x/43+short)))
	}
	c.LineTo(width, height)
}

// garden is a clump of weed, coral and stones around x.
func (c canvas) garden(x float64, w water) {
	for range 5 {
		c.weed(x+c.between(-70, 70), c.between(90, 240), pick[rgb](c, 0x2a9d78, 0x1f8570, 0x5cb874), 1)
	}
	for range 2 {
		colour := pick[rgb](c, 0xf28c8c, 0xe9789f, 0xb48be0, 0xf5b07a)
		c.coral(x+c.between(-80, 80), seabed+28, -math.Pi/2, c.between(28, 42), colour)
	}
	for range 4 {
		size := c.between(18, 40)
		c.DrawEllipticalArc(x+c.between(-80, 80), seabed+c.between(30, 42), 1.3*size, size, math.Pi, 2*math.Pi)
		c.shade(seabed-10, seabed+60, rgb(0x7f9bb0).alpha(1), w.depths.alpha(1))
	}
}

func (c canvas) weed(x, tall float64, colour rgb, opacity float64) {
	phase, lean := c.between(0, 2*math.Pi), c.between(-40, 40)
	// Up one edge of the blade, and down the other.
	for step := -24.0; step <= 24; step++ {
		up := 1 - math.Abs(step)/24
		edge := math.Copysign(8*math.Sin(math.Pi*(0.15+0.85*up)), step)
		c.LineTo(x+up*(lean+14*math.Sin(phase+up*tall/28))+edge, seabed+25-up*tall)
	}
	c.paint(colour, opacity)
}

func (c canvas) coral(x, y, angle, length float64, colour rgb) {
	if length < 11 {
		return
	}
	tipX, tipY := x+length*math.Cos(angle), y+length*math.Sin(angle)
	c.DrawLine(x, y, tipX, tipY)
	c.trace(colour, 1, length/3.2)
	for _, side := range []float64{-1, 1} {
		c.coral(tipX, tipY, angle+side*c.between(0.25, 0.65), length*c.between(0.62, 0.82), colour)
	}
}

// pole is the survey's scale, with stripes of 5 cm.
func (c canvas) pole() {
	const stripe = 5 * pixelsPerCM
	left := c.between(150, width-150-4*stripe)
	c.DrawRoundedRectangle(left-2, height-24, 4*stripe+8, 8, 4)
	c.paint(ink, 0.15)
	for i, colour := range []rgb{0xd9534a, 0xfaf6ea, 0xd9534a, 0xfaf6ea} {
		c.DrawRectangle(left+float64(i)*stripe, height-29, stripe, 8)
		c.paint(colour, 1)
	}
}

// bubbles rise around x, and stray further the larger they are.
func (c canvas) bubbles(x float64, count int, largest float64) {
	for range count {
		bx, by, radius := x+4*c.between(-largest, largest), c.between(0, seabed), c.between(0.25, 1)*largest
		c.dot(bx, by, radius, white, 0.14)
		c.DrawCircle(bx, by, radius)
		c.trace(white, 0.5, 1+radius/30)
		c.dot(bx-0.4*radius, by-0.4*radius, radius/5, white, 0.7)
	}
}

// spoil makes junk of the frame: the lamp fails, silt is stirred up, or a diver breathes out.
func (c canvas) spoil() {
	c.DrawRectangle(0, 0, width, height)
	switch c.random.IntN(3) {
	case 0:
		c.paint(0x030812, c.between(0.88, 0.96))
	case 1:
		c.paint(0x8f9573, 0.88)
		for range 50 {
			c.dot(c.between(0, width), c.between(0, height), c.between(4, 90), pick[rgb](c, 0xc9c49b, 0x666e55), 0.14)
		}
	default:
		c.paint(0xbfe6f0, 0.8)
		c.bubbles(width/2, 60, 95)
	}
}
