package imagefile

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"io"

	"labeler/internal/imagefile/bands"
	"labeler/internal/imagefile/tifffile"
)

// tiffPixels are those of one picture of a file.
type tiffPixels struct {
	file    *tifffile.File
	picture int
	// samples, if set, have been decoded already.
	samples *bands.Image
}

// ErrNotTIFF says that a file is of another format, or of none.
var ErrNotTIFF = errors.New("not a TIFF image")

// ParseTIFF is Parse for a file that may be large, of which it reads only what is needed.
// Once the file is closed, the picture is good only for its size, its pages and ReadPage.
func ParseTIFF(file io.ReaderAt, size int64) (p *Picture, err error) {
	defer recoverDamaged(&err)
	source := tifffile.OnDemand(file, size)
	f, _ := sniff(source.Slice(0, 4))
	if f.name != "TIFF" {
		return nil, ErrNotTIFF
	}
	h, err := readTIFFHeader(source)
	if err != nil {
		return nil, f.explain(err)
	}
	return newPicture(f, h, source)
}

func openTIFF(data []byte) (header, error) {
	h, err := readTIFFHeader(tifffile.InMemory(data))
	h.exif = data
	return h, err
}

func readTIFFHeader(source tifffile.Source) (header, error) {
	file, err := tifffile.Parse(source)
	if err != nil {
		return header{}, err
	}
	h := header{profile: file.Profile, pixels: tiffPixels{file: file}}
	h.size, h.layout = file.Describe(0)
	return h, nil
}

func (tiffPixels) cost(r request) int64 { return r.allPixels() }

func (p tiffPixels) decode(request) (raster, error) {
	if p.samples != nil {
		return raster{samples: p.samples}, nil
	}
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
	page.pixels = tiffPixels{file: stack.file, picture: n}
	stored, layout := stack.file.Describe(n)
	page.layout = layout
	return &page, page.setSize(stored)
}

// ReadPage is Page for a picture from ParseTIFF, whose file may have been opened again. The page no longer needs the file.
func (p *Picture) ReadPage(ctx context.Context, file io.ReaderAt, size int64, n int) (*Picture, error) {
	stack, ok := p.pixels.(tiffPixels)
	if !ok {
		return nil, ErrNotTIFF
	}
	page, err := p.Page(n)
	if err != nil {
		return nil, err
	}
	held := tiffPixels{file: stack.file.Only(n, tifffile.OnDemand(file, size))}
	err = p.withMemory(ctx, int64(page.Width*page.Height), func() (err error) {
		held.samples, err = held.file.Decode(0)
		return err
	})
	if err != nil {
		return nil, err
	}
	page.pixels = held
	return page, nil
}
