package imagefile

import (
	"image"
	"image/draw"
)

// flatten makes a decoded image opaque.
func flatten(src image.Image) *image.NRGBA {
	switch img := src.(type) {
	case *image.YCbCr:
		return fromYCbCr(img, jfif)
	case *image.Gray:
		return fromGrey(img)
	case *image.NRGBA:
		if img.Opaque() {
			return img
		}
	}
	out := image.NewRGBA(image.Rectangle{Max: src.Bounds().Size()})
	draw.Draw(out, out.Rect, src, src.Bounds().Min, draw.Src)
	if !out.Opaque() {
		layOnGround(out.Pix)
	}
	return (*image.NRGBA)(out) // opaque pixels are the same in both
}

// lightDrawing is the mean level, out of 255, above which what is drawn would be lost on white.
const lightDrawing = 215

// layOnGround puts premultiplied pixels on white, or on black if what they show is nearly white.
func layOnGround(pix []uint8) {
	var light, cover int64
	for p := pix; len(p) >= 4; p = p[4:] {
		light += int64(p[0]) + int64(p[1]) + int64(p[2])
		cover += int64(p[3])
	}
	onWhite := 255*light <= 3*lightDrawing*cover
	for p := pix; len(p) >= 4; p = p[4:] {
		if onWhite {
			for c := range 3 {
				p[c] = min(p[c], p[3]) + 255 - p[3]
			}
		}
		p[3] = 255
	}
}
