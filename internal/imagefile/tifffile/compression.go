package tifffile

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"

	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"
)

// Compression schemes.
const (
	uncompressed    = 1
	group3          = 3
	group4          = 4
	lzwCompression  = 5
	jpegCompression = 7
	deflate         = 8
	packBits        = 32773
	oldDeflate      = 32946
)

func (p *page) checkCompression() error {
	switch scheme := p.integer(tagCompression, uncompressed); scheme {
	case uncompressed, group3, group4, lzwCompression, jpegCompression, deflate, packBits, oldDeflate:
		return nil
	default:
		return fmt.Errorf("it uses compression scheme %d; save it uncompressed, or with LZW or Deflate", scheme)
	}
}

// decompressor returns a function that fills out with the first rows of a block.
func (p *page) decompressor(shape blockShape) func(out, stored []byte) error {
	scheme := p.integer(tagCompression, uncompressed)
	return func(out, stored []byte) (err error) {
		var r io.Reader = bytes.NewReader(stored)
		switch scheme {
		case packBits:
			return unpackBits(out, stored)
		case jpegCompression:
			return p.decodeJPEG(out, stored, shape)
		case group3, group4:
			r = p.faxReader(r, scheme, shape.width, len(out)/shape.rowBytes())
		case lzwCompression:
			r = lzw.NewReader(r, lzw.MSB, 8)
		case deflate, oldDeflate:
			if r, err = zlib.NewReader(r); err != nil {
				return err
			}
		}
		_, err = io.ReadFull(r, out)
		return err
	}
}

func (p *page) faxReader(r io.Reader, scheme, width, height int) io.Reader {
	order, group := ccitt.MSB, ccitt.Group3
	if p.integer(tagFillOrder, 1) == 2 {
		order = ccitt.LSB
	}
	if scheme == group4 {
		group = ccitt.Group4
	}
	// Inverted, the runs that a fax calls white are zeros, as TIFF has them.
	return ccitt.NewReader(r, order, group, width, height, &ccitt.Options{Invert: true})
}

func unpackBits(out, stored []byte) error {
	for len(out) > 0 {
		if len(stored) < 2 {
			return io.ErrUnexpectedEOF
		}
		switch code := int(int8(stored[0])); {
		case code >= 0:
			literal := stored[1:min(code+2, len(stored))]
			out = out[copy(out, literal):]
			stored = stored[1+len(literal):]
		case code == -128:
			stored = stored[1:]
		default:
			out = out[copy(out, bytes.Repeat(stored[1:2], 1-code)):]
			stored = stored[2:]
		}
	}
	return nil
}

// decodeJPEG joins a block to the tables that all blocks share (technical note 2).
func (p *page) decodeJPEG(out, stored []byte, shape blockShape) error {
	if tables := p.field(tagJPEGTables).bytes; len(tables) > 4 && len(stored) > 2 {
		stored = bytes.Join([][]byte{tables[:len(tables)-2], stored[2:]}, nil)
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(stored))
	if err != nil {
		return err
	}
	rows := len(out) / shape.rowBytes()
	if shape.bits != 8 || (shape.samples != 1 && shape.samples != 3) {
		return fmt.Errorf("it holds JPEG data of %d samples of %d bits", shape.samples, shape.bits)
	}
	if config.Width != shape.width || config.Height < rows || config.Height > max(shape.height, maxTileSide) {
		return errDamaged
	}
	img, err := jpeg.Decode(bytes.NewReader(stored))
	if err != nil {
		return err
	}
	// Some writers store red, green and blue where a JPEG decoder expects luma and chroma.
	planes, isYCbCr := img.(*image.YCbCr)
	asStored := isYCbCr && p.integer(tagPhotometric, blackIsZero) == rgb
	for at := range rows * shape.width {
		x, y := at%shape.width, at/shape.width
		pixel := out[at*shape.samples:][:shape.samples]
		if asStored {
			c := planes.YCbCrAt(x, y)
			copy(pixel, []byte{c.Y, c.Cb, c.Cr})
		} else {
			c := color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)
			copy(pixel, []byte{c.R, c.G, c.B})
		}
	}
	return nil
}
