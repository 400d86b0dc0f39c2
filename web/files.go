package web

import (
	"context"
	"slices"

	"labeler/internal/catalog"
	"labeler/templates"
)

func (s *Server) fileRoutes() {
	s.page(admin, "/files", templates.Files)
	route(s, admin, "GET /files/problems", "List the files that are unreadable, missing, changed or videos", s.listProblems)
	route(s, admin, "POST /files/rescan", "Look at the image folder again; /status shows the progress", s.rescan)
}

type problemFiles struct {
	Counts   map[catalog.ProblemKind]int `json:"counts" doc:"Of all the problems, by kind."`
	Problems []catalog.Problem           `json:"problems" nullable:"false" doc:"By kind, then name."`
}

func (s *Server) listProblems(_ context.Context, in *struct {
	Limit int `query:"limit" minimum:"0" doc:"List at most this many of each kind. By default, all."`
}) (*reply[problemFiles], error) {
	counts := map[catalog.ProblemKind]int{}
	listed := slices.DeleteFunc(s.project.Catalog.Problems(), func(p catalog.Problem) bool {
		counts[p.Kind]++
		return in.Limit > 0 && counts[p.Kind] > in.Limit
	})
	return respond(problemFiles{counts, append([]catalog.Problem{}, listed...)}, nil)
}

func (s *Server) rescan(context.Context, *struct{}) (*struct{}, error) {
	s.project.Catalog.Rescan()
	return nil, nil
}

// checkFolder learns what the labelled files are called now. With their drive away, the last names must do.
func (s *Server) checkFolder(ctx context.Context) error {
	images := s.project.Catalog
	before := images.Progress()
	err := images.Check(ctx)
	after := images.Progress()
	if after.Embedded < after.Images && (after.Images != before.Images || after.Embedded != before.Embedded) {
		images.Rescan()
	}
	if after.Unreachable {
		return nil
	}
	return err
}
