// Package imagefile finds image files and turns them into upright, opaque sRGB pixels.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/autometa"
	"github.com/rwcarlsen/goexif/exif"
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
	orientation orientation
	profile     []byte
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
	config, err := f.config(bytes.NewReader(data))
	if err != nil {
		return nil, f.explain(err)
	}
	if config.Width < 1 || config.Height < 1 {
		return nil, errors.New("the image has no pixels")
	}
	if config.Width > MaxPixels/config.Height {
		return nil, fmt.Errorf("%d x %d pixels is over the limit of %d megapixels", config.Width, config.Height, MaxPixels/1_000_000)
	}
	p = &Picture{data: data, format: f, orientation: upright}
	// Browsers show an image whose metadata is damaged, and so do we.
	if md, _, err := autometa.Load(bytes.NewReader(data)); err == nil && md != nil {
		p.readMetadata(md)
	}
	size := p.orientation.size(image.Pt(config.Width, config.Height))
	p.Width, p.Height = size.X, size.Y
	return p, nil
}

func (p *Picture) readMetadata(md *meta.Data) {
	p.profile, _ = md.ICCProfileData()
	// A damaged sub-directory gives an error beside the tags that could be read.
	tags, _ := md.Exif()
	if tags == nil {
		return
	}
	if tag, err := tags.Get(exif.Orientation); err == nil && tag.Count > 0 {
		if n, err := tag.Int(0); err == nil && n >= 1 && n <= 8 {
			p.orientation = orientation(n)
		}
	}
	p.CapturedAt = captureTime(tags)
}

func captureTime(tags *exif.Exif) time.Time {
	text := func(name exif.FieldName) string {
		tag, err := tags.Get(name)
		if err != nil {
			return ""
		}
		s, _ := tag.StringVal()
		return strings.Trim(s, " \x00")
	}
	original := text(exif.DateTimeOriginal)
	for _, s := range []string{original + "." + text(exif.SubSecTimeOriginal), original, text(exif.DateTime)} {
		if t, err := time.Parse("2006:01:02 15:04:05", s); err == nil {
			return t
		}
	}
	return time.Time{}
}

// recoverDamaged keeps a decoder's panic on one file from ending the scan.
func recoverDamaged(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the file is damaged (%v)", r)
	}
}
