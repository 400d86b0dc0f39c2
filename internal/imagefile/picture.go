// Package imagefile finds image files and turns them into upright, opaque sRGB pixels.
package imagefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"time"

	"labeler/internal/imagefile/bands"
	"labeler/internal/imagefile/tifffile"
)

// MaxPixels is the most that one image may hold: a little above a 200-megapixel phone photo.
const MaxPixels = 210_000_000

// Picture is an image file whose header has been read. It is safe for concurrent use.
type Picture struct {
	// Width and Height are those of the upright image.
	Width, Height int
	// CapturedAt is the camera's clock, read as UTC, or zero if the file does not say.
	CapturedAt time.Time

	format format
	pixels pixels
	layout bands.Layout
	scale  bands.Scale
	// orientation is still to be applied to decoded pixels.
	orientation orientation
	profile     []byte
	tags        directory
}

// Parse reads the header of an image file, whatever its name. The picture keeps data.
// An error is worded for the user, and says why the file cannot be used.
func Parse(data []byte) (p *Picture, err error) {
	defer recoverDamaged(&err)
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	f, ok := sniff(data)
	if !ok {
		return nil, errors.New("not a " + FormatNames + " image")
	}
	h, err := f.open(data)
	if err != nil {
		return nil, f.explain(err)
	}
	return newPicture(f, h, tifffile.InMemory(bytes.TrimPrefix(h.exif, []byte("Exif\x00\x00"))))
}

func newPicture(f format, h header, exif tifffile.Source) (*Picture, error) {
	p := &Picture{format: f, pixels: h.pixels, layout: h.layout, profile: h.profile, tags: firstDirectory(exif)}
	p.orientation = cmp.Or(h.orientation, p.tags.orientation())
	p.CapturedAt = p.tags.captureTime()
	if err := p.setSize(h.size); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Picture) setSize(stored image.Point) error {
	size := p.orientation.size(stored)
	p.Width = size.X
	p.Height = size.Y
	return checkSize(stored)
}

func checkSize(size image.Point) error {
	if size.X < 1 || size.Y < 1 {
		return errors.New("the image has no pixels")
	}
	if size.X > MaxPixels/size.Y {
		return fmt.Errorf("%d x %d pixels is over the limit of %d megapixels", size.X, size.Y, MaxPixels/1_000_000)
	}
	return nil
}

// recoverDamaged keeps a decoder's panic on one file from ending the scan.
func recoverDamaged(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the file is damaged (%v)", r)
	}
}
