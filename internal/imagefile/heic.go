package imagefile

import (
	"bytes"
	"errors"
	"hash"
	"image"

	"github.com/gen2brain/heic"

	"labeler/internal/imagefile/heiffile"
)

// heicPixels are slow to decode, so a small request is met from the file's own preview and a few of its tiles.
type heicPixels struct{ *heiffile.File }

func openHEIC(data []byte) (header, error) {
	file, err := heiffile.Parse(data)
	if err != nil {
		return header{}, err
	}
	return header{size: file.Main.Size, exif: file.Exif, profile: file.Main.Profile, turned: file.Main.Orientation, pixels: heicPixels{file}}, nil
}

// preview returns one that is large enough, and has the photo's shape to within a pixel.
func (p heicPixels) preview(r request) (heiffile.Image, bool) {
	for _, preview := range p.Previews {
		size := preview.Size
		mismatch := size.X*r.stored.Y - size.Y*r.stored.X
		sameShape := max(mismatch, -mismatch) <= max(r.stored.X, r.stored.Y)
		fits := size.X >= r.size.X && size.Y >= r.size.Y && size.X < r.stored.X
		if sameShape && fits && (len(r.areas) == 0 || len(p.Tiles) >= leastTiles) {
			return preview, true
		}
	}
	return heiffile.Image{}, false
}

// leastTiles makes it worth decoding two of them in place of all.
const leastTiles = 9

func (p heicPixels) cost(r request) int64 {
	if preview, ok := p.preview(r); ok {
		return int64(preview.Size.X * preview.Size.Y)
	}
	return r.allPixels()
}

func (p heicPixels) decode(r request) (raster, error) {
	if preview, ok := p.preview(r); ok {
		if d, err := p.decodePreview(preview, len(r.areas) > 0); err == nil {
			return d, nil
		}
	}
	whole, err := p.decodeImage(p.Main)
	return raster{whole: whole}, err
}

func (p heicPixels) decodePreview(preview heiffile.Image, withTiles bool) (d raster, err error) {
	d.width, d.height = float64(preview.Size.X), float64(preview.Size.Y)
	if d.whole, err = p.decodeImage(preview); err != nil || !withTiles {
		return d, err
	}
	for _, fifths := range []int{2, 3} {
		tile, err := p.decodeImage(p.Tiles[len(p.Tiles)*fifths/5])
		if err != nil {
			return d, err
		}
		d.tiles = append(d.tiles, tile)
	}
	return d, nil
}

// decodeImage converts the decoder's raw planes by the matrix and range that the file names.
func (p heicPixels) decodeImage(item heiffile.Image) (image.Image, error) {
	if err := checkSize(item.Size); err != nil {
		return nil, err
	}
	raw, err := heic.Decode(bytes.NewReader(p.With(item)))
	if err == nil && raw.Bounds().Size() != item.Size {
		return nil, errWrongSize
	}
	img, ok := raw.(*image.YCbCr)
	if !ok {
		return raw, err
	}
	// libheif pads narrower planes to this stride, and the decoder then mislays their rows.
	if img.CStride < 64 {
		return nil, errors.New("it is too narrow")
	}
	// The decoder frees its buffer before returning it, which scribbles over the first samples.
	if scribbled := min(32, img.YStride); img.Rect.Dy() > 1 {
		copy(img.Y[:scribbled], img.Y[img.YStride:])
	}
	return fromYCbCr(img, heicMatrix(item)), nil
}

// heicMatrix allows for a file that names none: an iPhone's photo then has a profile and full range,
// and other files have HEVC's default, video range.
func heicMatrix(item heiffile.Image) colourMatrix {
	if item.Video == nil {
		return newColourMatrix(bt601, item.Profile != nil)
	}
	weights, ok := map[int]lumaWeights{1: bt709, 9: bt2020}[item.Video.Matrix]
	if !ok {
		weights = bt601
	}
	return newColourMatrix(weights, item.Video.FullRange)
}

func (p heicPixels) identify(digest hash.Hash) (pixels, error) {
	p.WriteCoded(digest)
	return p, nil
}
