package web

import (
	"context"
	"slices"

	"labeler/internal/question"
)

func (s *Server) sequenceRoutes() {
	route(s, annotator, "GET /images/{id}/sequence", "List the frames around an image, and those of its event", s.getSequence)
}

// sequenceReach is how many frames are listed on either side of an image.
const sequenceReach = 10

type sequence struct {
	Before      []imageBody `json:"before" nullable:"false" doc:"In the same folder, by capture time and then natural name order."`
	After       []imageBody `json:"after" nullable:"false"`
	Burst       []imageBody `json:"burst" nullable:"false" doc:"The other frames of its event that one action of the kind \"burst\" can label with it: the nearest that fit a screen, in order. Audit images are left out."`
	BurstBefore int         `json:"burst_before" doc:"How many of those come before the image."`
}

func (s *Server) getSequence(ctx context.Context, in *ImagePath) (*reply[sequence], error) {
	frames := s.project.Catalog.Neighbours(in.Image, sequenceReach)
	for at, frame := range frames {
		if frame.ID == in.Image {
			earlier, later := s.project.EventFrames(personOf(ctx).ID, in.Image)
			return respond(sequence{
				Before: imagesJSON(frames[:at], imageJSON), After: imagesJSON(frames[at+1:], imageJSON),
				Burst: imagesJSON(slices.Concat(earlier, later), s.hintedImageJSON), BurstBefore: len(earlier),
			}, nil)
		}
	}
	return nil, in.notFound()
}

func imagesJSON(images []question.Image, describe func(question.Image) imageBody) []imageBody {
	bodies := make([]imageBody, len(images))
	for i, image := range images {
		bodies[i] = describe(image)
	}
	return bodies
}
