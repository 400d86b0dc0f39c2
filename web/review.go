package web

import (
	"context"

	"labeler/internal/report"
	"labeler/templates"
)

func (s *Server) reviewRoutes() {
	s.page(admin, "/review", templates.Review)
	route(s, admin, "GET /review/questions/{id}/mistakes", "List likely mistakes, by leave-one-out disagreement", s.listMistakes)
	route(s, admin, "GET /review/questions/{id}/conflicts", "Get the agreement between people, and the conflicts to settle", s.listConflicts)
}

type reviewPage struct {
	Items     []itemBody        `json:"items" doc:"The first 60. A ruling takes an image off the list."`
	Total     int               `json:"total"`
	Agreement *report.Agreement `json:"agreement,omitempty" doc:"Given with conflicts."`
	Pending   bool              `json:"pending,omitempty" doc:"A newer list is being worked out."`
}

func (s *Server) listMistakes(ctx context.Context, in *QuestionPath) (*reply[reviewPage], error) {
	mistakes, err := s.progress.Mistakes(in.Question)
	if err != nil {
		return nil, err
	}
	items, err := s.itemsWithHistory(ctx, mistakes.Items)
	return respond(reviewPage{Items: items, Total: mistakes.Total, Pending: mistakes.Pending}, err)
}

func (s *Server) listConflicts(ctx context.Context, in *QuestionPath) (*reply[reviewPage], error) {
	conflicts, err := s.progress.Conflicts(in.Question)
	if err != nil {
		return nil, err
	}
	items, err := s.itemsWithHistory(ctx, conflicts.Items)
	return respond(reviewPage{items, conflicts.Total, &conflicts.Agreement, conflicts.Pending}, err)
}
