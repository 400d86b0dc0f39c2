package features

import (
	"context"
	"slices"

	"labeler/internal/encoder"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
)

// Vector is one view of one image.
type Vector = encoder.Vector

// Embed computes an encoder's views of a picture and [PixelsView], on the calling goroutine.
func Embed(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) ([]Vector, error) {
	views, _, err := Look(ctx, model, picture)
	return views, err
}

// Look is Embed that also returns all that the encoder saw.
func Look(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) ([]Vector, foreground.Frame, error) {
	size := model.InputSize(picture.Width, picture.Height)
	whole, tiles, err := picture.Sample(ctx, size.X, size.Y)
	if err != nil {
		return nil, foreground.Frame{}, err
	}
	frame := foreground.Frame{Picture: picture, Input: whole, Embedding: model.Embed(whole)}
	return append(slices.Clip(frame.Embedding.Views), Vector{Name: PixelsView, Values: pixelStatistics(whole, tiles)}), frame, nil
}

// Encode computes an encoder's views alone, for a picture that another encoder has described already.
func Encode(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) ([]Vector, error) {
	frame, err := foreground.Look(ctx, model, picture)
	return frame.Embedding.Views, err
}
