package web

import (
	"context"

	"labeler/internal/question"
)

func (s *Server) sequenceRoutes() {
	route(s, annotator, "GET /images/{id}/sequence", "List the frames around an image, and those of its burst", s.getSequence)
}

// sequenceReach is how many frames are listed on either side of an image.
const sequenceReach = 10

type sequence struct {
	Before []imageBody `json:"before" nullable:"false" doc:"In the same folder, by capture time and then natural name order."`
	After  []imageBody `json:"after" nullable:"false"`
	Burst  []imageBody `json:"burst" nullable:"false" doc:"The other frames that one action can label with it. Audit images are left out."`
}

func (s *Server) getSequence(ctx context.Context, in *ImagePath) (*reply[sequence], error) {
	frames := s.project.Catalog.Neighbours(in.Image, sequenceReach)
	for at, frame := range frames {
		if frame.ID == in.Image {
			burst := s.project.Burst(personOf(ctx).ID, in.Image)
			return respond(sequence{imagesJSON(frames[:at]), imagesJSON(frames[at+1:]), imagesJSON(burst)}, nil)
		}
	}
	return nil, in.notFound()
}

func imagesJSON(images []question.Image) []imageBody {
	bodies := make([]imageBody, len(images))
	for i, image := range images {
		bodies[i] = imageJSON(image)
	}
	return bodies
}
