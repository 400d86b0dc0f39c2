package imagefile

import (
	"context"
	"errors"
	"image"

	"golang.org/x/sync/semaphore"
)

// decoding bounds the pixels being decoded at once, however many goroutines ask.
var decoding = semaphore.NewWeighted(MaxPixels)

// Decode returns the whole image.
func (p *Picture) Decode(ctx context.Context) (*image.NRGBA, error) {
	return p.Resized(ctx, p.Width, p.Height)
}

// Resized returns the whole image at the given size.
func (p *Picture) Resized(ctx context.Context, width, height int) (*image.NRGBA, error) {
	whole, _, err := p.decode(ctx, image.Pt(width, height), nil)
	return whole, err
}

// Sample returns the whole image at the given size, and full-resolution tiles spread over it:
// one tile that covers a small image, a grid of them for a large one. Tiles are as stored,
// neither turned upright nor colour-managed.
func (p *Picture) Sample(ctx context.Context, width, height int) (whole *image.NRGBA, tiles []*image.NRGBA, err error) {
	return p.decode(ctx, image.Pt(width, height), tileGrid(p.storedSize()))
}

func (p *Picture) storedSize() image.Point {
	return p.orientation.size(image.Pt(p.Width, p.Height))
}

var errWrongSize = errors.New("its pixels do not match its header")

func (p *Picture) decode(ctx context.Context, size image.Point, areas []image.Rectangle) (whole *image.NRGBA, tiles []*image.NRGBA, err error) {
	r := request{stored: p.storedSize(), size: p.orientation.size(size), areas: areas}
	err = p.withMemory(ctx, p.pixels.cost(r), func() (err error) {
		whole, tiles, err = p.meet(r)
		return err
	})
	return whole, tiles, err
}

// withMemory runs a decoder when there is room for so many pixels, and words its failure for the user.
func (p *Picture) withMemory(ctx context.Context, pixels int64, decode func() error) (err error) {
	if err := decoding.Acquire(ctx, pixels); err != nil {
		return err
	}
	defer decoding.Release(pixels)
	defer recoverDamaged(&err)
	if err := decode(); err != nil {
		return p.format.explain(err)
	}
	return nil
}

func (p *Picture) meet(r request) (whole *image.NRGBA, tiles []*image.NRGBA, err error) {
	d, err := p.pixels.decode(r)
	if err != nil {
		return nil, nil, err
	}
	if samples := d.asSamples(); samples != nil {
		d.whole = samples.Render(p.scaleFor(samples))
	}
	whole = flatten(convertInks(d.whole, p.profile))
	for _, tile := range d.tiles {
		tiles = append(tiles, flatten(tile))
	}
	if !d.reduced() {
		if whole.Rect.Size() != r.stored {
			return nil, nil, errWrongSize
		}
		d.width, d.height = float64(r.stored.X), float64(r.stored.Y)
		for _, area := range r.areas {
			tiles = append(tiles, crop(whole, area))
		}
	}
	whole = resample(whole, d.width, d.height, r.size)
	convertColours(whole, p.profile)
	return p.orientation.apply(whole), tiles, nil
}

const (
	tileSide    = 128
	tilesAcross = 4
)

// tileGrid starts tiles at multiples of 16, so that each meets JPEG's blocks in the same way.
func tileGrid(size image.Point) []image.Rectangle {
	bounds := image.Rectangle{Max: size}
	if size.X*size.Y <= 2*tilesAcross*tilesAcross*tileSide*tileSide {
		return []image.Rectangle{bounds}
	}
	start := func(i, length int) int {
		return max(0, (2*i+1)*length/(2*tilesAcross)-tileSide/2) &^ 15
	}
	var areas []image.Rectangle
	for row := range tilesAcross {
		for column := range tilesAcross {
			x, y := start(column, size.X), start(row, size.Y)
			areas = append(areas, image.Rect(x, y, x+tileSide, y+tileSide).Intersect(bounds))
		}
	}
	return areas
}

func crop(img *image.NRGBA, area image.Rectangle) *image.NRGBA {
	area = area.Intersect(img.Rect)
	out := image.NewNRGBA(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		copy(row(out, y), img.Pix[img.PixOffset(area.Min.X, area.Min.Y+y):])
	}
	return out
}

// row returns the bytes of the y-th row from the top.
func row(img *image.NRGBA, y int) []uint8 {
	return img.Pix[y*img.Stride:][:4*img.Rect.Dx()]
}
