package demo

// species is how one kind of fish looks. Its measures are shares of the fish's length.
type species struct {
	name string
	// depth is half that of the body, and fin how far the back's fin rises above it.
	depth, fin float64
	// snout is 0 for a blunt head, and fork 0 for a rounded tail.
	snout, fork                   float64
	back, belly, fins, tail, trim rgb
	markings                      func(canvas)
}

var allSpecies = []species{
	{
		name: "clownfish", depth: 0.175, fin: 0.07,
		back: 0xf4691b, belly: 0xffa23a, fins: 0xf97f22, tail: 0xff9433, trim: ink,
		markings: func(c canvas) {
			for _, x := range []float64{0.2, 0.49, 0.77} {
				bow := c.between(-0.09, 0.09)
				c.band(x, bow, 0.095, ink)
				c.band(x, bow, 0.072, white)
			}
		},
	},
	{
		name: "blue tang", depth: 0.21, fin: 0.055, snout: 0.02, fork: 0.1,
		back: 0x1f3fd0, belly: 0x4a86ff, fins: 0x2a55e0, tail: 0xffd52e, trim: ink,
		markings: func(c canvas) {
			c.MoveTo(0.13, -0.06)
			c.CubicTo(0.3, -0.2, 0.55, -0.17, 0.8, 0)
			c.CubicTo(0.6, 0.05, 0.42, 0.02, 0.36, -0.09)
			c.trace(ink, 0.92, c.between(0.04, 0.06))
		},
	},
	{
		name: "sergeant major", depth: 0.19, fin: 0.06, snout: 0.02, fork: 0.16,
		back: 0xf2dc55, belly: 0xe3f1fb, fins: 0x9db4c8, tail: 0xaec3d4, trim: 0x5d748c,
		markings: func(c canvas) {
			for x := 0.25; x < 0.75; x += 0.115 {
				c.band(x, 0.025, c.between(0.035, 0.05), 0x232c44)
			}
		},
	},
	{
		name: "yellow tang", depth: 0.22, fin: 0.12, snout: 0.12, fork: 0.06,
		back: 0xffcf14, belly: 0xffe95e, fins: 0xffd92b, tail: 0xffe24a, trim: 0xf2b90f,
		markings: func(c canvas) {
			c.DrawEllipse(0.73, 0, 0.03, 0.011)
			c.paint(white, 1)
		},
	},
	{
		name: "butterflyfish", depth: 0.24, fin: 0.07, snout: 0.12, fork: 0.03,
		back: 0xffd43b, belly: 0xfffdf0, fins: 0xffc928, tail: 0xffdc5e, trim: 0x8a5a1c,
		markings: func(c canvas) {
			for x := 0.27; x < 0.8; x += 0.05 {
				c.band(x, -0.12, 0.007, 0xb98a3c)
			}
			c.band(0.16, -0.02, 0.06, ink)
			c.dot(0.61, -0.08, 0.046, white, 1)
			c.dot(0.61, -0.08, 0.035, ink, 1)
		},
	},
	{
		name: "coral grouper", depth: 0.15, fin: 0.06, snout: 0.03,
		back: 0xcf2f35, belly: 0xff7757, fins: 0xc22f40, tail: 0xd83f45, trim: 0x74c9f5,
		markings: func(c canvas) {
			for i := range 105 {
				x, y := 0.05*float64(1+i/7), 0.045*float64(i%7-3)+0.02*float64(i/7%2)
				c.dot(x+c.between(-0.01, 0.01), y+c.between(-0.01, 0.01), c.between(0.005, 0.009), 0x8fe0ff, 1)
			}
		},
	},
	{
		name: "angelfish", depth: 0.23, fin: 0.07, snout: 0.04,
		back: 0x25349e, belly: 0x3e5fd0, fins: 0x2b3ca8, tail: 0xffc226, trim: 0xffdf6b,
		markings: func(c canvas) {
			for y := -0.22; y < 0.3; y += 0.042 {
				c.MoveTo(0.24, y)
				c.QuadraticTo(0.5, 1.1*y-0.02, 0.85, 0.7*y-0.08)
				c.trace(0xffdc3d, 1, 0.013)
			}
			c.dot(0, 0.02, 0.11, 0xdcecff, 1)
			c.band(0.125, 0.01, 0.07, 0x63c4ff)
			c.band(0.125, 0.01, 0.055, ink)
		},
	},
	{
		name: "royal gramma", depth: 0.125, fin: 0.06, snout: 0.01, fork: 0.04,
		back: 0xffb81f, belly: 0xffdc55, fins: 0xf5b93c, tail: 0xffd659, trim: 0xc469dd,
		markings: func(c canvas) {
			for edge := c.between(0.48, 0.56); edge > 0.3; edge -= 0.015 {
				c.dot(0, 0, edge, 0xa82fd6, 0.2)
			}
		},
	},
}

// band draws a bowed stripe from back to belly.
func (c canvas) band(x, bow, thickness float64, colour rgb) {
	c.MoveTo(x-bow/2, -0.3)
	c.QuadraticTo(x+bow/2, 0, x-bow/2, 0.3)
	c.trace(colour, 1, thickness)
}
