package imagefile

import (
	"hash"
	"image"

	"labeler/internal/imagefile/heiffile"
)

// heicPixels are slow to decode, so a small request is met from the file's own preview and a few of its tiles, if it has them.
type heicPixels struct{ *heiffile.File }

func openHEIC(data []byte) (header, error) {
	file, err := heiffile.Parse(data)
	if err != nil {
		return header{}, err
	}
	main := &file.Main
	return header{size: main.Crop.Size(), exif: file.Exif, profile: main.Profile, orientation: orientation(main.Orientation()), pixels: heicPixels{file}}, nil
}

// preview returns one that is large enough, and has the photo's shape to within a pixel.
func (p heicPixels) preview(r request) (heiffile.Image, bool) {
	if p.Alpha != nil || (len(r.areas) > 0 && len(p.Main.Tiles) < leastTiles) {
		return heiffile.Image{}, false
	}
	for _, preview := range p.Previews {
		size := preview.Crop.Size()
		mismatch := size.X*r.stored.Y - size.Y*r.stored.X
		sameShape := max(mismatch, -mismatch) <= max(r.stored.X, r.stored.Y) && preview.Orientation() == p.Main.Orientation()
		if sameShape && size.X >= r.size.X && size.Y >= r.size.Y && size.X < r.stored.X {
			return preview, true
		}
	}
	return heiffile.Image{}, false
}

// leastTiles makes it worth decoding two of them in place of all.
const leastTiles = 9

func (p heicPixels) cost(r request) int64 {
	if preview, ok := p.preview(r); ok {
		return int64(preview.Crop.Dx() * preview.Crop.Dy())
	}
	return r.allPixels()
}

func (p heicPixels) decode(r request) (raster, error) {
	if preview, ok := p.preview(r); ok {
		if d, err := p.decodePreview(preview, len(r.areas) > 0); err == nil {
			return d, nil
		}
	}
	whole, err := decodeHEIC(p.Main, p.Main.Crop, heicColours(p.Main))
	if err != nil || p.Alpha == nil {
		return raster{whole: whole}, err
	}
	return p.withAlpha(whole)
}

func (p heicPixels) decodePreview(preview heiffile.Image, withTiles bool) (d raster, err error) {
	d.width = float64(preview.Crop.Dx())
	d.height = float64(preview.Crop.Dy())
	if d.whole, err = decodeHEIC(preview, preview.Crop, heicColours(preview)); err != nil || !withTiles {
		return d, err
	}
	for _, fifths := range []int{2, 3} {
		area := p.Main.Tiles[len(p.Main.Tiles)*fifths/5].Area.Intersect(p.Main.Crop)
		tile, err := decodeHEIC(p.Main, area, heicColours(p.Main))
		if err != nil {
			return d, err
		}
		d.tiles = append(d.tiles, tile)
	}
	return d, nil
}

func (p heicPixels) withAlpha(img *image.NRGBA) (raster, error) {
	alpha, err := decodeHEIC(*p.Alpha, p.Alpha.Crop, heicLuma)
	if err != nil {
		return raster{}, err
	}
	opacity := resize(alpha, img.Rect.Size())
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i+3] = opacity.Pix[i]
	}
	if p.Premultiplied {
		return raster{whole: (*image.RGBA)(img)}, nil
	}
	return raster{whole: img}, nil
}

func heicLuma(planes *image.YCbCr) *image.NRGBA {
	return fromGrey(&image.Gray{Pix: planes.Y, Stride: planes.YStride, Rect: planes.Rect})
}

// heicColours converts planes by the matrix and range that the file names.
func heicColours(item heiffile.Image) func(*image.YCbCr) *image.NRGBA {
	const unmixed = 0
	return func(planes *image.YCbCr) *image.NRGBA {
		if item.Video != nil && item.Video.Matrix == unmixed && planes.SubsampleRatio == image.YCbCrSubsampleRatio444 {
			return fromGreenBlueRed(planes)
		}
		return fromYCbCr(planes, heicMatrix(item))
	}
}

func fromGreenBlueRed(planes *image.YCbCr) *image.NRGBA {
	out := image.NewNRGBA(planes.Rect)
	for y := range planes.Rect.Dy() {
		for x := range planes.Rect.Dx() {
			at := planes.YOffset(x, y)
			copy(row(out, y)[4*x:], []uint8{planes.Cr[at], planes.Y[at], planes.Cb[at], 255})
		}
	}
	return out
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
