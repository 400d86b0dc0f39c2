// Package imagefile finds image files and turns them into upright, opaque sRGB pixels.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"labeler/internal/imagefile/jpegfile"
)

// MaxPixels is the most that one image may hold: a little above a 200-megapixel phone photo.
const MaxPixels = 210_000_000

// Picture is an image file whose header has been read. It is safe for concurrent use.
type Picture struct {
	// Width and Height are those of the upright image.
	Width, Height int
	// CapturedAt is the camera's clock, read as UTC, or zero if the file does not say.
	CapturedAt time.Time

	data        []byte
	format      format
	jpeg        *jpegfile.File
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
	p = &Picture{data: data, format: f, orientation: upright}
	stored, md, err := p.readHeader()
	if err != nil {
		return nil, f.explain(err)
	}
	if stored.X < 1 || stored.Y < 1 {
		return nil, errors.New("the image has no pixels")
	}
	if stored.X > MaxPixels/stored.Y {
		return nil, fmt.Errorf("%d x %d pixels is over the limit of %d megapixels", stored.X, stored.Y, MaxPixels/1_000_000)
	}
	if err := p.checkEnd(); err != nil {
		return nil, f.explain(err)
	}
	p.tags = firstDirectory(md.exif)
	if !md.turned {
		p.orientation = p.tags.orientation()
	}
	size := p.orientation.size(stored)
	p.Width = size.X
	p.Height = size.Y
	p.CapturedAt = p.tags.captureTime()
	p.profile = md.profile
	return p, nil
}

func (p *Picture) readHeader() (stored image.Point, md metadata, err error) {
	if p.format.name == "JPEG" {
		if p.jpeg, err = jpegfile.Parse(p.data); err != nil {
			return stored, md, err
		}
		return image.Pt(p.jpeg.Width, p.jpeg.Height), metadata{exif: p.jpeg.Exif, profile: p.jpeg.Profile}, nil
	}
	config, err := p.format.config(bytes.NewReader(p.data))
	if err != nil {
		return stored, md, err
	}
	return image.Pt(config.Width, config.Height), p.format.metadata(p.data), nil
}

// checkEnd notices an interrupted copy of the commonest formats, so that it is listed even when
// features come from elsewhere and nothing is decoded.
func (p *Picture) checkEnd() error {
	switch {
	case p.jpeg != nil && !p.jpeg.Ended && p.jpeg.Decodable():
		_, _, err := p.jpeg.Decode(jpegfile.MaxReduction, nil)
		return err
	case p.jpeg != nil && !p.jpeg.Ended, p.format.name == "PNG" && bytes.LastIndex(p.data, []byte("IEND")) < 0:
		return io.ErrUnexpectedEOF
	}
	return nil
}

// recoverDamaged keeps a decoder's panic on one file from ending the scan.
func recoverDamaged(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the file is damaged (%v)", r)
	}
}
