package web

import (
	"net/http"

	"github.com/a-h/templ"

	"labeler/internal/question"
	"labeler/templates"
)

// page serves a component at a path to people with the role.
func (s *Server) page(role question.Role, path string, component func(templates.Frame) templ.Component) {
	s.router.With(s.require(role)).Get(path, func(w http.ResponseWriter, r *http.Request) {
		render(w, r, http.StatusOK, component(s.frame(r)))
	})
}

// frame tells strangers nothing, not even the project's name.
func (s *Server) frame(r *http.Request) templates.Frame {
	person := personOf(r.Context())
	if person.ID == 0 {
		return templates.Frame{Project: "labeler"}
	}
	return templates.Frame{
		Project:      s.options.Name,
		Person:       person.Name,
		Admin:        person.Role == admin,
		Path:         r.URL.Path,
		Demo:         s.demoTour(),
		HasVideos:    s.project.Catalog.HasVideos(),
		HasQuestions: len(s.project.Questions()) > 0,
	}
}

func render(w http.ResponseWriter, r *http.Request, status int, component templ.Component) {
	templ.Handler(component, templ.WithStatus(status)).ServeHTTP(w, r)
}
