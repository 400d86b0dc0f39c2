package question

import (
	"image"
	"testing"
	"time"

	"labeler/internal/imagefile"
	"labeler/internal/imagefile/imagetest"
)

func TestATurnedPointStaysOnItsPixel(t *testing.T) {
	file := imagetest.JPEG(imagetest.Scene(24, 16, 1))
	upright := func(orientation int) *image.NRGBA {
		picture, err := imagefile.Parse(imagetest.WithExif(file, uint16(orientation), time.Now()))
		if err != nil {
			t.Fatal(err)
		}
		pixels, err := picture.Decode(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return pixels
	}
	for from := 1; from <= 8; from++ {
		for to := 1; to <= 8; to++ {
			before, after := upright(from), upright(to)
			turn := Turn{From: from, To: to, Width: before.Rect.Dx(), Height: before.Rect.Dy()}
			point := turn.Point(Point{X: 3.5, Y: 5.5})
			if before.At(3, 5) != after.At(int(point.X), int(point.Y)) || turn.Box(image.Rect(3, 5, 4, 6)).Min != image.Pt(int(point.X), int(point.Y)) {
				t.Errorf("from %d to %d: got %v", from, to, point)
			}
		}
	}
}
