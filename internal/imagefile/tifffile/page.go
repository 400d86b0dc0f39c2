package tifffile

import (
	"errors"
	"fmt"
	"image"
	"image/color"

	"labeler/internal/imagefile/bands"
)

// maxSamples is the most samples in a pixel, or channels in a picture.
const maxSamples = 64

// Photometric interpretations.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	palette     = 3
	separated   = 5
	yCbCr       = 6
)

// The meanings of an extra sample.
const (
	premultipliedAlpha = 1
	straightAlpha      = 2
)

var errDamaged = errors.New("its header is damaged")

// page is one directory's image.
type page struct {
	directory
	size    image.Point
	samples int
	layout  bands.Layout
	// alpha is the number of the sample that holds it, or 0.
	alpha         int
	premultiplied bool
	// shift moves the pixels' offsets, for a page that has no directory of its own.
	shift uint64
}

func newPage(d directory) (*page, error) {
	p := &page{directory: d, size: image.Pt(d.integer(tagWidth, 0), d.integer(tagHeight, 0)), samples: d.integer(tagSamplesPerPixel, 1)}
	if p.samples < 1 || p.samples > maxSamples {
		return nil, fmt.Errorf("it has %d samples a pixel", p.samples)
	}
	if err := p.readType(); err != nil {
		return nil, err
	}
	extra := d.field(tagExtraSamples)
	for i := range min(extra.len(), p.samples-1) {
		if meaning := extra.at(i); p.alpha == 0 && (meaning == premultipliedAlpha || meaning == straightAlpha) {
			p.alpha = max(p.samples-extra.len(), 1) + i
			p.premultiplied = meaning == premultipliedAlpha
		}
	}
	return p, p.readColours()
}

func (p *page) readType() error {
	number, known := map[int]bands.Number{1: bands.Unsigned, 2: bands.Signed, 3: bands.Float, 4: bands.Unsigned}[p.integer(tagSampleFormat, 1)]
	p.layout.Type = bands.Type{Number: number, Bits: p.integer(tagBitsPerSample, 1)}
	if !known {
		return errors.New("its samples are complex numbers")
	}
	if !p.layout.Type.Readable() {
		return fmt.Errorf("its samples are of type %s", p.layout.Type)
	}
	bits := p.field(tagBitsPerSample)
	for i := range min(bits.len(), p.samples) {
		if bits.at(i) != bits.at(0) {
			return errors.New("its samples differ in size")
		}
	}
	return nil
}

func (p *page) readColours() error {
	l := &p.layout
	switch photometric := p.integer(tagPhotometric, blackIsZero); {
	case photometric == rgb, photometric == yCbCr && p.integer(tagCompression, uncompressed) == jpegCompression:
		l.Colours, l.Count = bands.RGB, 3
	case photometric == separated:
		l.Colours, l.Count = bands.CMYK, 4
	case photometric == palette:
		l.Colours, l.Count = bands.Indexed, 1
	case photometric == whiteIsZero:
		l.Colours, l.Count = bands.WhiteIsZero, 1
	case photometric != blackIsZero:
		return fmt.Errorf("its colours are of photometric interpretation %d", photometric)
	case p.samples == 1 || p.alpha == 1:
		l.Colours, l.Count = bands.Grey, 1
	case p.alpha > 0:
		l.Colours, l.Count = bands.Channels, p.alpha
	default:
		l.Colours, l.Count = bands.Channels, p.samples
	}
	if l.Count > p.samples || (l.Colours == bands.Indexed && p.field(tagColourMap).len() < 3) {
		return errDamaged
	}
	return nil
}

func (p *page) decode() (*bands.Image, error) {
	all, err := p.readBands()
	if err != nil {
		return nil, err
	}
	m := &bands.Image{Layout: p.layout, Width: p.size.X, Height: p.size.Y, Bands: all[:p.layout.Count], Premultiplied: p.premultiplied}
	if p.alpha >= p.layout.Count {
		m.Alpha = &all[p.alpha]
	}
	if p.layout.Colours == bands.Indexed {
		levels := p.field(tagColourMap)
		n := levels.len() / 3
		for i := range n {
			m.Palette = append(m.Palette, color.NRGBA{R: uint8(levels.at(i) >> 8), G: uint8(levels.at(n+i) >> 8), B: uint8(levels.at(2*n+i) >> 8)})
		}
	}
	return m, nil
}
