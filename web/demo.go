package web

import (
	"context"

	"labeler/templates"
)

type simulatedAnnotator struct {
	Working bool `json:"working"`
}

func (s *Server) demoRoutes() {
	simulated := s.options.Demo
	if simulated == nil {
		return
	}
	route(s, admin, "GET /demo/annotator", "Say whether the simulated annotator is labelling",
		func(context.Context, *struct{}) (*reply[simulatedAnnotator], error) {
			return respond(simulatedAnnotator{simulated.Working()}, nil)
		})
	route(s, admin, "PUT /demo/annotator", "Start or stop the simulated annotator",
		func(_ context.Context, in *struct{ Body simulatedAnnotator }) (*reply[simulatedAnnotator], error) {
			simulated.SetWorking(in.Body.Working)
			return respond(in.Body, nil)
		})
}

func (s *Server) demoTour() *templates.Demo {
	if s.options.Demo == nil {
		return nil
	}
	return &templates.Demo{NewPhotos: s.options.Demo.Survey.NewPhotos, ReadsWords: s.project.Catalog.ReadsWords()}
}
