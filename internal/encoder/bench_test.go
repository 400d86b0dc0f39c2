package encoder

import (
	"image"
	"testing"

	"labeler/internal/imagefile/imagetest"
)

// BenchmarkEmbed times one forward pass of the published DINOv2-small, on one core.
func BenchmarkEmbed(b *testing.B) {
	dir, err := Locate(b.Context(), "", nil)
	if err != nil {
		b.Fatal(err)
	}
	model, err := Load(dir, Int8)
	if err != nil {
		b.Fatal(err)
	}
	img := (*image.NRGBA)(imagetest.Scene(224, 224, 1))
	for b.Loop() {
		model.Embed(img)
	}
}

func BenchmarkLoad(b *testing.B) {
	dir, err := Locate(b.Context(), "", nil)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Load(dir, Int8); err != nil {
			b.Fatal(err)
		}
	}
}
