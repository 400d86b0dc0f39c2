package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"image"
	"io"
	"slices"

	"golang.org/x/image/bmp"

	"labeler/internal/imagefile/bands"
)

// format is one kind of image file. Of an animation, it gives the first frame.
type format struct {
	name       string
	offset     int
	signatures []string
	open       func(data []byte) (header, error)
}

// FormatNames lists the formats that can be read, for messages.
const FormatNames = "JPEG, PNG, TIFF, WebP, BMP, GIF or HEIC"

var formats = []format{
	{"JPEG", 0, []string{"\xff\xd8\xff"}, openJPEG},
	{"PNG", 0, []string{"\x89PNG"}, openPNG},
	{"TIFF", 0, []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, openTIFF},
	{"WebP", 8, []string{"WEBP"}, openWebP},
	{"BMP", 0, []string{"BM"}, func(data []byte) (header, error) { return openPlain(data, bmp.DecodeConfig, bmp.Decode) }},
	{"GIF", 0, []string{"GIF8"}, openGIF},
	{"HEIC", 4, []string{"ftyphei", "ftyphev", "ftypmif1"}, openHEIC},
}

// header is what a file says before its pixels are decoded. Damaged metadata counts as none, as in browsers.
type header struct {
	// size is as stored, before the orientation is applied.
	size          image.Point
	layout        bands.Layout
	exif, profile []byte
	// orientation, if set, overrides the one in exif.
	orientation orientation
	pixels      pixels
}

// pixels are a picture's, as its file holds them.
type pixels interface {
	// cost returns about how many pixels are in memory while a request is met.
	cost(request) int64
	decode(request) (raster, error)
	// identify writes what no change of metadata alters. It returns the pixels in the form that is now quickest to decode.
	identify(hash.Hash) (pixels, error)
}

// request asks for an image of at least a size, if it is that large, and for some areas of it at full resolution.
type request struct {
	stored, size image.Point
	areas        []image.Rectangle
}

// allowsReduction reports whether a decoder may shrink the image so many times on its way to the size asked for:
// exactly that far, or little enough that the bicubic filter still decides the result.
func (r request) allowsReduction(by int) bool {
	const margin = 1.5
	least := r.size.Mul(by)
	return r.stored == least || (float64(r.stored.X) >= margin*float64(least.X) && float64(r.stored.Y) >= margin*float64(least.Y))
}

func (r request) allPixels() int64 { return int64(r.stored.X) * int64(r.stored.Y) }

// raster meets a request. Its images are the caller's to change.
type raster struct {
	// Either whole or samples is set.
	whole   image.Image
	samples *bands.Image
	// width and height, for a reduced image, give the part of it that the picture fills. Its tiles then come with it.
	width, height float64
	tiles         []image.Image
}

func (d raster) reduced() bool { return d.width > 0 }

func sniff(data []byte) (format, bool) {
	for _, f := range formats {
		head := data[min(f.offset, len(data)):]
		if slices.ContainsFunc(f.signatures, func(s string) bool { return bytes.HasPrefix(head, []byte(s)) }) {
			return f, true
		}
	}
	return format{}, false
}

func (f format) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	return fmt.Errorf("a damaged or unsupported %s file (%w)", f.name, err)
}
