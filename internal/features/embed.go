package features

import (
	"context"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
)

// Vector is one view of one image.
type Vector = encoder.Vector

// Embed computes an encoder's views of a picture and [PixelsView], on the calling goroutine.
func Embed(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) ([]Vector, error) {
	size := model.InputSize(picture.Width, picture.Height)
	whole, tiles, err := picture.Sample(ctx, size.X, size.Y)
	if err != nil {
		return nil, err
	}
	return append(model.Embed(whole).Views, Vector{Name: PixelsView, Values: pixelStatistics(whole, tiles)}), nil
}

// Encode computes an encoder's views alone, for a picture that another encoder has described already.
func Encode(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) ([]Vector, error) {
	size := model.InputSize(picture.Width, picture.Height)
	whole, err := picture.Resized(ctx, size.X, size.Y)
	if err != nil {
		return nil, err
	}
	return model.Embed(whole).Views, nil
}
