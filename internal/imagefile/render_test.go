package imagefile

import (
	"bytes"
	"image"
	"slices"
	"testing"
	"time"

	"labeler/internal/imagefile/imagetest"
)

func TestNoMetadataIsRendered(t *testing.T) {
	for _, file := range [][]byte{fixture("420.jpg"), fixture("progressive.jpg"), fixture("cmyk.jpg"), fixture("profile.jpg")} {
		for _, orientation := range []uint16{1, 6} {
			data := imagetest.WithExif(file, orientation, time.Now())
			data = imagetest.WithSegment(data, 0xfe, []byte(imagetest.Place))
			// A comment after the last scan, and a second image after the first, as phones write for depth and HDR.
			end := len(data) - 2
			data = slices.Concat(data[:end], imagetest.WithSegment(data[end:], 0xfe, []byte(imagetest.Place))[2:], data[end:], data)
			for _, size := range []Size{Thumbnail, Screen, Full} {
				out := must(must(Parse(data)).Render(t.Context(), size))
				for _, secret := range []string{imagetest.Place, "Exif", "ICC_PROFILE"} {
					if bytes.Contains(out, []byte(secret)) {
						t.Errorf("%s, orientation %d, holds %q", size, orientation, secret)
					}
				}
			}
		}
	}
}

func TestFullSizeLosesNothing(t *testing.T) {
	for _, name := range []string{"420.jpg", "progressive.jpg", "cmyk.jpg", "profile.jpg", "alpha.webp"} {
		data := fixture(name)
		if d := difference(t, decoded(t, must(must(Parse(data)).Render(t.Context(), Full))), decoded(t, data)); d != 0 {
			t.Errorf("%s is off by %.3f levels", name, d)
		}
	}
}

func TestRenderedSizes(t *testing.T) {
	p := must(Parse(imagetest.JPEG(imagetest.Scene(4000, 48, 1))))
	full := must(p.Decode(t.Context()))
	for size, want := range map[Size]image.Point{Thumbnail: {320, 4}, Screen: {2000, 24}, Full: {4000, 48}} {
		if d := difference(t, decoded(t, must(p.Render(t.Context(), size))), resize(full, image.Pt(want.X, want.Y))); size != Thumbnail && d > 5 {
			t.Errorf("%s is off by %.1f levels", size, d)
		}
	}
}
