// Package foreground describes what is new in the frames of a fixed camera. It learns each camera's background
// from its own frames, and needs no labels and no detector.
package foreground

import (
	"context"
	"image"
	"math"
	"slices"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/simd"
)

// The views of a fixed camera's frame, in their order. Saved models store these names.
const (
	// View is the mean of the patch tokens, weighted towards the novel ones.
	View = "foreground"
	// NoveltyView says how much of the frame is how novel.
	NoveltyView = "novelty"
	// CloseUpView is a second look at the novel region, at full resolution. It is zero for a frame with no more to show.
	CloseUpView = "close-up"
	// RegionView is for people, not for the model: see RegionOf.
	RegionView = "region"
)

const (
	// temperature is the novelty by which a patch's weight in View grows e-fold.
	temperature = 0.06
	// closeUpSide is that of the second look's input, a quarter of the work of the first.
	closeUpSide = 8 * encoder.PatchSize
	// closeUpMargin is the side of the second look, in sides of the region.
	closeUpMargin = 1.3
	// moreToShow is how many times wider than the encoder's input a frame must be to get a second look.
	moreToShow = 2
)

// The ranks of the cells whose novelty is in NoveltyView, from 0 for the most novel.
var (
	patchRanks = []int{0, 1, 3, 7, 15, 31}
	pixelRanks = []int{0, 1, 3}
)

// Frame is a picture that an encoder has looked at.
type Frame struct {
	Picture *imagefile.Picture
	// Input is what the encoder was given.
	Input     *image.NRGBA
	Embedding encoder.Embedding
}

// Look passes a picture through an encoder.
func Look(ctx context.Context, model encoder.Encoder, picture *imagefile.Picture) (Frame, error) {
	size := model.InputSize(picture.Width, picture.Height)
	input, err := picture.Resized(ctx, size.X, size.Y)
	if err != nil {
		return Frame{}, err
	}
	return Frame{picture, input, model.Embed(input)}, nil
}

func (b *background) describe(ctx context.Context, model encoder.Encoder, path string, f Frame) ([]encoder.Vector, error) {
	cells := patchCells(f.Embedding)
	patches := b.patchNovelty(path, cells, rankAmong(b.patches))
	pixels := b.pixelNovelty(path, pixelCells(f.Input))
	region := findRegion(patches, pixels, f.Input.Rect.Size())
	closeUp, err := lookCloser(ctx, model, f, region)
	if err != nil {
		return nil, err
	}
	if region.Clear && region.area() < detailShare {
		region = worthShowing(region, b.patchNovelty(path, cells, b.patches.frames/commonEvery))
	}
	return []encoder.Vector{
		{Name: View, Values: weightedMean(cells, patches)},
		{Name: NoveltyView, Values: summarise(patches, pixels)},
		{Name: CloseUpView, Values: closeUp},
		{Name: RegionView, Values: region.view()},
	}, nil
}

// Absent returns the views of a frame that has no background, for an encoder whose tokens have that length. They are zeros.
func Absent(width int) []encoder.Vector {
	return []encoder.Vector{
		{Name: View, Values: make([]float32, width)},
		{Name: NoveltyView, Values: make([]float32, len(patchRanks)+len(pixelRanks))},
		{Name: CloseUpView, Values: make([]float32, width)},
		{Name: RegionView, Values: Region{}.view()},
	}
}

func weightedMean(frame grid, novelty noveltyMap) []float32 {
	weights := make([]float32, len(novelty.values))
	simd.Scale(weights, 1/temperature, novelty.values)
	sum := simd.SoftmaxWeights(weights)
	mean := make([]float32, frame.cells.Cols)
	for cell, weight := range weights {
		simd.Axpy(weight/sum, frame.cells.Row(cell), mean)
	}
	return mean
}

func summarise(patches, pixels noveltyMap) []float32 {
	summary := patches.ranked(patchRanks)
	for _, novelty := range pixels.ranked(pixelRanks) {
		// What is only as novel as expected counts for nothing.
		summary = append(summary, float32(math.Log(float64(max(novelty, 1)))))
	}
	return summary
}

func (m noveltyMap) ranked(ranks []int) (values []float32) {
	sorted := slices.Sorted(slices.Values(m.values))
	for _, rank := range ranks {
		values = append(values, sorted[max(len(sorted)-1-rank, 0)])
	}
	return values
}

func lookCloser(ctx context.Context, model encoder.Encoder, f Frame, region Region) ([]float32, error) {
	p := f.Picture
	if !region.Clear || p.Width < moreToShow*f.Input.Rect.Dx() {
		return make([]float32, f.Embedding.Patches.Cols), nil
	}
	area := region.In(p.Width, p.Height)
	side := max(int(closeUpMargin*float64(max(area.Dx(), area.Dy()))), closeUpSide)
	size := image.Pt(min(side, p.Width), min(side, p.Height))
	corner := area.Min.Add(area.Size().Sub(size).Div(2))
	corner = image.Pt(min(max(corner.X, 0), p.Width-size.X), min(max(corner.Y, 0), p.Height-size.Y))
	input, err := p.Area(ctx, image.Rectangle{corner, corner.Add(size)}, image.Pt(closeUpSide, closeUpSide))
	if err != nil {
		return nil, err
	}
	return model.Embed(input).Views[0].Values, nil
}
