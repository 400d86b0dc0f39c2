package imagefile

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"
)

// Size is how large an image is rendered for a browser.
type Size string

const (
	// Thumbnail is at most thumbnailSide long.
	Thumbnail Size = "thumbnail"
	// Screen is halved until it is at most screenSide long. An image of up to losslessPixels loses nothing.
	Screen Size = "screen"
	// Full has every pixel, and loses nothing.
	Full Size = "full"
)

const (
	thumbnailSide  = 320
	screenSide     = 2800
	losslessPixels = 1_500_000
	jpegQuality    = 90
)

// Render returns the picture as a JPEG or PNG file: upright, in sRGB, and with no metadata.
func (p *Picture) Render(ctx context.Context, size Size) ([]byte, error) {
	target := p.renderedSize(size)
	whole := target == image.Pt(p.Width, p.Height)
	if whole {
		if bare, ok := p.bareJPEG(); ok {
			return bare, nil
		}
	}
	img, err := p.Resized(ctx, target.X, target.Y)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if size == Full || (size == Screen && whole && p.Width*p.Height <= losslessPixels) {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	} else {
		err = jpeg.Encode(&out, (*image.RGBA)(img), &jpeg.Options{Quality: jpegQuality})
	}
	return out.Bytes(), err
}

func (p *Picture) renderedSize(size Size) image.Point {
	w, h := p.Width, p.Height
	if long := max(w, h); size == Thumbnail && long > thumbnailSide {
		return image.Pt(max(1, (w*thumbnailSide+long/2)/long), max(1, (h*thumbnailSide+long/2)/long))
	}
	for size == Screen && max(w, h) > screenSide {
		w, h = (w+1)/2, (h+1)/2
	}
	return image.Pt(w, h)
}

// bareJPEG returns the file's own compressed pixels, if they need no turning and no change of colour.
func (p *Picture) bareJPEG() ([]byte, bool) {
	file, ok := p.pixels.(jpegPixels)
	if !ok || p.orientation != upright || (len(p.profile) > 0 && (file.Grey() || latticeFor(p.profile) != nil)) {
		return nil, false
	}
	return file.Bare()
}
