package web

import (
	"context"
	"net/http"

	"labeler/internal/report"
	"labeler/templates"
)

func (s *Server) homeRoutes() {
	s.router.With(s.require(annotator)).Get("/", s.home)
	route(s, admin, "GET /progress/next-step", "Say what to do next, and why", s.getNextStep)
}

func (s *Server) home(w http.ResponseWriter, r *http.Request) {
	switch frame := s.frame(r); {
	case !frame.Admin:
		http.Redirect(w, r, "/label", http.StatusSeeOther)
	case !frame.HasQuestions:
		http.Redirect(w, r, "/setup", http.StatusSeeOther)
	default:
		render(w, r, http.StatusOK, templates.Home(frame))
	}
}

func (s *Server) getNextStep(context.Context, *struct{}) (*reply[report.NextStep], error) {
	return respond(s.progress.NextStep(), nil)
}
