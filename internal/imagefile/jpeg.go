package imagefile

import (
	"bytes"
	"hash"
	"image"
	"io"

	"github.com/kovidgoyal/imaging/jpeg"

	"labeler/internal/imagefile/jpegfile"
)

// jpegPixels are decoded at a reduced size where jpegfile can, and otherwise whole, by a library.
type jpegPixels struct {
	*jpegfile.File
	data []byte
}

func openJPEG(data []byte) (header, error) {
	file, err := jpegfile.Parse(data)
	if err != nil {
		return header{}, err
	}
	h := header{size: image.Pt(file.Width, file.Height), exif: file.Exif, profile: file.Profile, pixels: jpegPixels{file, data}}
	// An interrupted copy is noticed here, so that it is listed even when features come from elsewhere.
	switch {
	case file.Ended || checkSize(h.size) != nil:
	case file.Decodable():
		_, _, err = file.Decode(jpegfile.MaxReduction, nil)
	default:
		err = io.ErrUnexpectedEOF
	}
	return h, err
}

// reduction returns the largest that the request allows.
func (p jpegPixels) reduction(r request) int {
	for by := jpegfile.MaxReduction; by > 1 && p.Decodable(); by /= 2 {
		if r.allowsReduction(by) {
			return by
		}
	}
	return 1
}

func (p jpegPixels) cost(r request) int64 {
	if by := int64(p.reduction(r)); !p.Progressive() {
		return r.allPixels() / (by * by)
	}
	return r.allPixels()
}

func (p jpegPixels) decode(r request) (d raster, err error) {
	switch by := p.reduction(r); {
	case !p.Decodable():
		d.whole, err = jpeg.Decode(bytes.NewReader(p.data))
	case by == 1:
		d.whole, _, err = p.Decode(1, nil)
	default:
		d.whole, d.tiles, err = p.Decode(by, r.areas)
		d.width = float64(r.stored.X) / float64(by)
		d.height = float64(r.stored.Y) / float64(by)
	}
	return d, err
}

func (p jpegPixels) identify(digest hash.Hash) (pixels, error) {
	p.WriteCoded(digest)
	return p, nil
}
