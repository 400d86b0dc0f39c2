package bands

import (
	"image"
	"image/color"
)

// defaultTints start with green and magenta, which the colour-blind can tell apart.
var defaultTints = []color.NRGBA{
	{G: 255}, {R: 255, B: 255}, {G: 128, B: 255}, {R: 255, G: 128}, {R: 128, G: 128, B: 128}, {R: 255, G: 255}, {R: 255},
}

var primaries = []color.NRGBA{{R: 255}, {G: 255}, {B: 255}}

// Render returns the image at 8 bits a sample. A scale that is not for this kind of image stands for the type's whole range.
func (m *Image) Render(scale Scale) image.Image {
	if len(scale) != len(m.Bands) || m.Kind() == "" {
		scale = nil
		for range m.Bands {
			scale = append(scale, m.Type.nominal())
		}
	}
	bounds := image.Rect(0, 0, m.Width, m.Height)
	switch {
	case m.Colours == CMYK:
		out := image.NewCMYK(bounds)
		for i := range m.Bands {
			m.eachLevel(&m.Bands[i], scale[i], func(at int, level uint8) { out.Pix[4*at+i] = level })
		}
		return out
	case m.Colours == Grey && m.Alpha == nil:
		out := image.NewGray(bounds)
		m.eachLevel(&m.Bands[0], scale[0], func(at int, level uint8) { out.Pix[at] = level })
		return out
	}
	out := image.NewNRGBA(bounds)
	m.paintColours(out.Pix, scale)
	if m.Alpha == nil {
		for at := 3; at < len(out.Pix); at += 4 {
			out.Pix[at] = 255
		}
		return out
	}
	m.eachLevel(m.Alpha, m.Type.nominal(), func(at int, level uint8) { out.Pix[4*at+3] = level })
	if m.Premultiplied {
		return (*image.RGBA)(out)
	}
	return out
}

func (m *Image) paintColours(pix []uint8, scale Scale) {
	if m.Colours == Indexed {
		m.eachSample(&m.Bands[0], func(at int, value float64) {
			c := m.Palette[min(max(int(value), 0), len(m.Palette)-1)]
			copy(pix[4*at:], []uint8{c.R, c.G, c.B})
		})
		return
	}
	for i := range m.Bands {
		levels, tint := scale[i], m.tint(i)
		if m.Colours == WhiteIsZero {
			levels = Range{Black: levels.White, White: levels.Black}
		}
		m.eachLevel(&m.Bands[i], levels, func(at int, level uint8) {
			for c, share := range [3]uint8{tint.R, tint.G, tint.B} {
				pix[4*at+c] = uint8(min(int(pix[4*at+c])+int(level)*int(share)/255, 255))
			}
		})
	}
}

func (m *Image) tint(band int) color.NRGBA {
	switch {
	case len(m.Bands) == 1:
		return color.NRGBA{R: 255, G: 255, B: 255}
	case len(m.Palette) == len(m.Bands):
		return m.Palette[band]
	case len(m.Bands) == len(primaries):
		return primaries[band]
	}
	return defaultTints[band%len(defaultTints)]
}

func (m *Image) eachSample(band *Band, visit func(at int, value float64)) {
	row := make([]float64, m.Width)
	for y := range m.Height {
		band.Row(y, row)
		for x, value := range row {
			visit(y*m.Width+x, value)
		}
	}
}

func (m *Image) eachLevel(band *Band, levels Range, visit func(at int, level uint8)) {
	gain := 255 / (levels.White - levels.Black)
	m.eachSample(band, func(at int, value float64) {
		// A NaN fails the comparison, and is black.
		if level := (value-levels.Black)*gain + 0.5; level > 0 {
			visit(at, uint8(min(level, 255)))
		} else {
			visit(at, 0)
		}
	})
}
