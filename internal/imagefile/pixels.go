package imagefile

import "image"

// FromPixels makes a picture of pixels that are upright, opaque and in sRGB already, such as a frame of a video.
// The picture keeps img, and never changes it.
func FromPixels(img *image.NRGBA) *Picture {
	return &Picture{Width: img.Rect.Dx(), Height: img.Rect.Dy(), format: format{name: "image"}, pixels: heldPixels{img}, orientation: upright}
}

// Crop copies an area of img, which starts at the origin, into a picture of its own.
func Crop(img *image.NRGBA, area image.Rectangle) *Picture { return FromPixels(crop(img, area)) }
