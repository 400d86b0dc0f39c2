package heiffile

import (
	"image"
	"math"
	"slices"
)

// axes are the directions, among the stored pixels, of right and down in the image as it is shown.
type axes struct{ right, down image.Point }

var east, south, west, north = image.Pt(1, 0), image.Pt(0, 1), image.Pt(-1, 0), image.Pt(0, -1)

// orientations are by their Exif code.
var orientations = []axes{
	1: {east, south}, 2: {west, south}, 3: {west, north}, 4: {east, north},
	5: {south, east}, 6: {north, east}, 7: {north, west}, 8: {south, west},
}

// Orientation returns the Exif code, 1 to 8, of how the image is turned upright.
func (img *Image) Orientation() int { return slices.Index(orientations, img.axes) }

// readTransforms applies them in the order that the file lists them.
func (img *Image) readTransforms(it *item) {
	for _, p := range it.properties {
		switch r := (reader{rest: p.body}); p.kind {
		case "clap":
			img.readCrop(&r)
		case "irot":
			for range r.number(1) & 3 {
				img.axes = axes{img.axes.down, img.axes.right.Mul(-1)}
			}
		case "imir":
			if leftToRight := r.number(1)&1 == 1; leftToRight {
				img.axes.right = img.axes.right.Mul(-1)
			} else {
				img.axes.down = img.axes.down.Mul(-1)
			}
		}
	}
}

// readCrop reads a size, and how far its centre is from that of the image.
func (img *Image) readCrop(r *reader) {
	fraction := func() float64 { return float64(int32(r.number(4))) / float64(max(r.number(4), 1)) }
	size := image.Pt(int(math.Round(fraction())), int(math.Round(fraction())))
	right, down := fraction(), fraction()
	if img.axes.right.X == 0 {
		size = image.Pt(size.Y, size.X)
	}
	twiceCentre := img.Crop.Min.Add(img.Crop.Max).
		Add(img.axes.right.Mul(int(math.Round(2 * right)))).
		Add(img.axes.down.Mul(int(math.Round(2 * down))))
	corner := twiceCentre.Sub(size).Div(2)
	img.Crop = image.Rectangle{corner, corner.Add(size)}.Intersect(img.Crop)
}
