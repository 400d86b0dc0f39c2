package imagefile

import (
	"hash"
	"image"
	"slices"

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
	if by := p.reduction(r); by > 1 {
		return p.decodeReduced(r, by)
	}
	whole := newHEICView(p.Main.Crop, 1)
	if err := paintHEIC(p.Main, false, whole); err != nil || p.Alpha == nil {
		return raster{whole: whole.pixels}, err
	}
	return p.withAlpha(whole.pixels)
}

// reduction returns the largest that the request allows, and that keeps each pixel within one tile.
func (p heicPixels) reduction(r request) int {
	const most = 8
	for by := most; by > 1 && p.Alpha == nil; by /= 2 {
		aligned := func(at image.Point) bool { return at.X%by == 0 && at.Y%by == 0 }
		straddles := slices.ContainsFunc(p.Main.Tiles, func(tile heiffile.Tile) bool { return !aligned(tile.Area.Min) })
		if r.allowsReduction(by) && aligned(p.Main.Crop.Min) && !straddles {
			return by
		}
	}
	return 1
}

func (p heicPixels) decodeReduced(r request, by int) (raster, error) {
	views := []heicView{newHEICView(p.Main.Crop, by)}
	d := raster{whole: views[0].pixels, width: float64(r.stored.X) / float64(by), height: float64(r.stored.Y) / float64(by)}
	for _, area := range r.areas {
		view := newHEICView(area.Add(p.Main.Crop.Min), 1)
		views = append(views, view)
		d.tiles = append(d.tiles, view.pixels)
	}
	return d, paintHEIC(p.Main, false, views...)
}

func (p heicPixels) decodePreview(preview heiffile.Image, withTiles bool) (raster, error) {
	whole := newHEICView(preview.Crop, 1)
	d := raster{whole: whole.pixels, width: float64(preview.Crop.Dx()), height: float64(preview.Crop.Dy())}
	if err := paintHEIC(preview, false, whole); err != nil || !withTiles {
		return d, err
	}
	var views []heicView
	for _, fifths := range []int{2, 3} {
		view := newHEICView(p.Main.Tiles[len(p.Main.Tiles)*fifths/5].Area.Intersect(p.Main.Crop), 1)
		if view.area.Empty() {
			return d, errWrongSize
		}
		views = append(views, view)
		d.tiles = append(d.tiles, view.pixels)
	}
	return d, paintHEIC(p.Main, false, views...)
}

func (p heicPixels) withAlpha(img *image.NRGBA) (raster, error) {
	if err := checkSize(p.Alpha.Crop.Size()); err != nil {
		return raster{}, err
	}
	alpha := newHEICView(p.Alpha.Crop, 1)
	if err := paintHEIC(*p.Alpha, true, alpha); err != nil {
		return raster{}, err
	}
	opacity := resize(alpha.pixels, img.Rect.Size())
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i+3] = opacity.Pix[i]
	}
	if p.Premultiplied {
		return raster{whole: (*image.RGBA)(img)}, nil
	}
	return raster{whole: img}, nil
}

func (p heicPixels) identify(digest hash.Hash) (pixels, error) {
	p.WriteCoded(digest)
	return p, nil
}
