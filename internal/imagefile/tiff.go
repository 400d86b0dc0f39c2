package imagefile

import (
	"fmt"
	"hash"

	"labeler/internal/imagefile/tifffile"
)

// tiffPixels are those of one picture of a file.
type tiffPixels struct {
	file    *tifffile.File
	picture int
}

func openTIFF(data []byte) (header, error) {
	file, err := tifffile.Parse(data)
	if err != nil {
		return header{}, err
	}
	h := header{exif: data, profile: file.Profile, pixels: tiffPixels{file: file}}
	h.size, h.layout = file.Describe(0)
	return h, nil
}

func (tiffPixels) cost(r request) int64 { return r.allPixels() }

func (p tiffPixels) decode(request) (raster, error) {
	samples, err := p.file.Decode(p.picture)
	return raster{samples: samples}, err
}

func (p tiffPixels) identify(digest hash.Hash) (pixels, error) { return p, p.file.WriteCoded(digest) }

// Pages returns the number of pictures in the file, which is more than one for a TIFF stack.
func (p *Picture) Pages() int {
	if stack, ok := p.pixels.(tiffPixels); ok {
		return stack.file.Len()
	}
	return 1
}

// Page returns one of the file's pictures, counted from 0.
func (p *Picture) Page(n int) (*Picture, error) {
	if n < 0 || n >= p.Pages() {
		return nil, fmt.Errorf("the file has no page %d", n)
	}
	stack, ok := p.pixels.(tiffPixels)
	if !ok {
		return p, nil
	}
	page := *p
	page.pixels = tiffPixels{stack.file, n}
	stored, layout := stack.file.Describe(n)
	page.layout = layout
	return &page, page.setSize(stored)
}
