package imagefile

import (
	"context"
	"image"

	"labeler/internal/imagefile/jpegfile"
)

// Area returns part of the upright picture at the given size. It decodes no more of a JPEG file than it must.
func (p *Picture) Area(ctx context.Context, area image.Rectangle, size image.Point) (*image.NRGBA, error) {
	file, isJPEG := p.pixels.(jpegPixels)
	// Twice the size leaves the last filter to decide the result.
	if shrink := min(area.Dx()/size.X, area.Dy()/size.Y) / 2; shrink > 1 || !isJPEG || !file.Decodable() {
		shrink = max(shrink, 1)
		whole, err := p.Resized(ctx, max(p.Width/shrink, 1), max(p.Height/shrink, 1))
		if err != nil {
			return nil, err
		}
		return resize(crop(whole, image.Rectangle{area.Min.Div(shrink), area.Max.Div(shrink)}), size), nil
	}
	stored := p.orientation.storedArea(area, p.Width, p.Height)
	aligned := image.Rect(stored.Min.X&^15, stored.Min.Y&^15, stored.Max.X, stored.Max.Y)
	var part *image.NRGBA
	err := p.withMemory(ctx, file.cost(request{stored: p.storedSize(), size: image.Pt(1, 1)}), func() error {
		_, parts, err := file.Decode(jpegfile.MaxReduction, []image.Rectangle{aligned})
		if err == nil {
			part = crop(flatten(convertInks(parts[0], p.profile)), stored.Sub(aligned.Min))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	convertColours(part, p.profile)
	return resize(p.orientation.apply(part), size), nil
}

func resize(img *image.NRGBA, size image.Point) *image.NRGBA {
	return resample(img, float64(img.Rect.Dx()), float64(img.Rect.Dy()), size)
}

// storedArea returns where an area of the upright picture, which has that size, lies in the stored one.
func (o orientation) storedArea(area image.Rectangle, width, height int) image.Rectangle {
	if mirrored := o == 2 || o == 3 || o == 6 || o == 7; mirrored {
		area = image.Rect(width-area.Max.X, area.Min.Y, width-area.Min.X, area.Max.Y)
	}
	if upsideDown := o == 3 || o == 4 || o == 7 || o == 8; upsideDown {
		area = image.Rect(area.Min.X, height-area.Max.Y, area.Max.X, height-area.Min.Y)
	}
	return image.Rectangle{o.size(area.Min), o.size(area.Max)}
}
