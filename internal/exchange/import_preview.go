package exchange

import (
	"context"
	"math"
	"slices"

	"labeler/internal/question"
)

// previewImages lets a dry run match rows to frames that the import would add, without adding them.
type previewImages struct {
	Images
	frames map[question.ImageID][]question.Image
	added  int
}

func (p *previewImages) AddFrames(_ context.Context, source question.ImageID, numbers ...int) ([]question.ImageID, error) {
	known := map[int]bool{}
	for _, part := range p.Parts(source) {
		known[part.Frame] = known[part.Frame] || part.Kind == question.Frame
	}
	video, _ := p.Image(source)
	for _, n := range numbers {
		if !known[n] {
			known[n] = true
			p.added++
			p.frames[source] = append(p.frames[source], question.Image{
				ID: question.ImageID(math.MaxInt32 - p.added), Source: source, Part: question.Part{Kind: question.Frame, Frame: n},
				Path: video.Path, Width: video.Width, Height: video.Height,
			})
		}
	}
	return nil, nil
}

func (p *previewImages) Parts(source question.ImageID) []question.Image {
	return slices.Concat(p.Images.Parts(source), p.frames[source])
}
