package imagefile

import (
	"bytes"
	"context"
	"errors"
	"image"

	"golang.org/x/sync/semaphore"

	"labeler/internal/imagefile/jpegfile"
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

func (p *Picture) decode(ctx context.Context, size image.Point, areas []image.Rectangle) (whole *image.NRGBA, tiles []*image.NRGBA, err error) {
	size = p.orientation.size(size)
	stored, reduction := p.storedSize(), 1
	if p.jpeg != nil && p.jpeg.Decodable() {
		reduction = reductionFor(stored, size)
	}
	pixels := int64(stored.X*stored.Y) / int64(reduction*reduction)
	if err := decoding.Acquire(ctx, pixels); err != nil {
		return nil, nil, err
	}
	defer decoding.Release(pixels)
	defer recoverDamaged(&err)

	if whole, tiles, err = p.decodeStored(reduction, areas); err != nil {
		return nil, nil, p.format.explain(err)
	}
	whole = resample(whole, float64(stored.X)/float64(reduction), float64(stored.Y)/float64(reduction), size)
	convertColours(whole, p.profile)
	return p.orientation.apply(whole), tiles, nil
}

// reductionFor returns how much a JPEG decoder may shrink an image on its way to size: exactly that far,
// or little enough that the bicubic filter still decides the result.
func reductionFor(stored, size image.Point) int {
	const margin = 1.5
	for r := jpegfile.MaxReduction; r > 1; r /= 2 {
		if stored == size.Mul(r) || (float64(stored.X) >= margin*float64(r*size.X) && float64(stored.Y) >= margin*float64(r*size.Y)) {
			return r
		}
	}
	return 1
}

func (p *Picture) decodeStored(reduction int, areas []image.Rectangle) (whole *image.NRGBA, tiles []*image.NRGBA, err error) {
	var decoded image.Image
	var parts []image.Image
	switch {
	case p.jpeg == nil || !p.jpeg.Decodable():
		decoded, err = p.format.decode(bytes.NewReader(p.data))
	case reduction == 1:
		decoded, _, err = p.jpeg.Decode(1, nil)
	default:
		decoded, parts, err = p.jpeg.Decode(reduction, areas)
	}
	if err != nil {
		return nil, nil, err
	}
	if reduction == 1 && decoded.Bounds().Size() != p.storedSize() {
		return nil, nil, errors.New("its pixels do not match its header")
	}
	whole = flatten(convertInks(decoded, p.profile))
	for i, area := range areas {
		if reduction == 1 {
			tiles = append(tiles, crop(whole, area))
		} else {
			tiles = append(tiles, flatten(parts[i]))
		}
	}
	return whole, tiles, nil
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
