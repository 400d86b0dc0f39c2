package imagefile

import (
	"image"
	"io"
)

// FromPixels makes a picture of pixels that are upright, opaque and in sRGB already, such as a frame of a video.
// The picture keeps img, and never changes it.
func FromPixels(img *image.NRGBA) *Picture {
	return &Picture{Width: img.Rect.Dx(), Height: img.Rect.Dy(), format: heldFormat(img), orientation: upright}
}

// Crop copies an area of img, which starts at the origin, into a picture of its own.
func Crop(img *image.NRGBA, area image.Rectangle) *Picture { return FromPixels(crop(img, area)) }

// heldFormat is the format of a picture whose pixels are at hand. Each reader gets a copy to work in.
func heldFormat(img *image.NRGBA) format {
	return format{name: "image", decode: func(io.Reader) (image.Image, error) {
		out := image.NewNRGBA(image.Rectangle{Max: img.Rect.Size()})
		for y := range out.Rect.Dy() {
			copy(row(out, y), row(img, y))
		}
		return out, nil
	}}
}
