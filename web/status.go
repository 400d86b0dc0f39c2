package web

import (
	"context"

	"labeler/internal/project"
)

func (s *Server) statusRoutes() {
	route(s, annotator, "GET /status", "Count the images and labels", s.getStatus)
}

func (s *Server) getStatus(ctx context.Context, _ *struct{}) (*reply[project.Status], error) {
	status := s.project.Status()
	// The reason names paths on the server.
	if status.Trouble != "" && personOf(ctx).Role != admin {
		status.Trouble = "the images cannot be read just now; an admin can see why"
	}
	return respond(status, nil)
}
