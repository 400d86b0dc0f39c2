package features

import (
	"context"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
)

// patches is about the number of patches into which the whole image is cut.
const patches = 256

// encoderViews fixes the order of the encoder's views in a table.
var encoderViews = []string{ClassView, "patches", "late", "middle", "early"}

// Vector is one view of one image.
type Vector struct {
	Name   string
	Values []float32
}

// Embed computes every view of a picture, on the calling goroutine.
func Embed(ctx context.Context, model *encoder.Model, picture *imagefile.Picture) ([]Vector, error) {
	width, height := encoder.InputSize(picture.Width, picture.Height, patches)
	whole, tiles, err := picture.Sample(ctx, width, height)
	if err != nil {
		return nil, err
	}
	encoded := model.Embed(whole)
	var views []Vector
	for _, name := range encoderViews {
		views = append(views, Vector{name, encoded[name]})
	}
	return append(views, Vector{PixelsView, pixelStatistics(whole, tiles)}), nil
}
