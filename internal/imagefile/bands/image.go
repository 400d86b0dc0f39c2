package bands

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
)

// Colours says what an image's bands stand for.
type Colours string

// The meanings of bands.
const (
	Grey Colours = "grey"
	// WhiteIsZero is grey, the other way round.
	WhiteIsZero Colours = "inverted grey"
	RGB         Colours = "rgb"
	CMYK        Colours = "cmyk"
	// Indexed has one band, of places in a palette.
	Indexed Colours = "indexed"
	// Channels are a microscope's, each shown in a tint of its own and added up.
	Channels Colours = "channels"
)

// Layout is what a header tells of an image's samples.
type Layout struct {
	Colours Colours
	Type    Type
	// Count is the number of bands, without alpha.
	Count int
}

// Kind names the images that can share a Scale. It is empty for those that need none, as they are made for a screen.
func (l Layout) Kind() string {
	if l.Type.Bits <= 8 || l.Colours == CMYK || l.Colours == Indexed {
		return ""
	}
	return fmt.Sprintf("%d x %s %s", l.Count, l.Type, l.Colours)
}

// Image is a picture as its file stores it.
type Image struct {
	Layout
	Width, Height int
	Bands         []Band
	// Alpha may be nil. If Premultiplied is set, the other bands have been multiplied by it.
	Alpha         *Band
	Premultiplied bool
	// Palette has the colours of an Indexed image, or the tints that the file gives its Channels.
	Palette []color.NRGBA
}

// LayoutOf returns the layout of the images that FromImage gives for a colour model. It is zero for other models.
func LayoutOf(model color.Model) Layout {
	switch model {
	case color.Gray16Model:
		return Layout{Grey, Type{Unsigned, 16}, 1}
	case color.RGBA64Model, color.NRGBA64Model:
		return Layout{RGB, Type{Unsigned, 16}, 3}
	}
	return Layout{}
}

// FromImage views an image of 16 bits a sample as bands. It returns nil for any other.
func FromImage(img image.Image) *Image {
	m := &Image{Layout: LayoutOf(img.ColorModel()), Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	band := Band{Type: m.Type, Order: binary.BigEndian, Step: 4}
	switch img := img.(type) {
	case *image.Gray16:
		band.Data, band.Stride = img.Pix, img.Stride
		band.Step = 1
	case *image.RGBA64:
		band.Data, band.Stride = img.Pix, img.Stride
		m.Premultiplied = true
	case *image.NRGBA64:
		band.Data, band.Stride = img.Pix, img.Stride
	default:
		return nil
	}
	for range m.Count {
		m.Bands = append(m.Bands, band)
		band.First++
	}
	if m.Colours == RGB {
		m.Alpha = &band
	}
	return m
}
