package web

import (
	"context"

	"labeler/internal/question"
)

func (s *Server) settingsRoutes() {
	route(s, admin, "GET /settings", "Get the project's settings", s.getSettings)
	route(s, admin, "PUT /settings", "Replace the project's settings", s.putSettings)
}

// projectSettings leaves out who is excluded, which changes a person at a time.
type projectSettings struct {
	Instructions       string   `json:"instructions" required:"false" doc:"Shown to annotators."`
	AuditShare         *float64 `json:"audit_share" required:"false" doc:"The share of tasks that are audits, up to 0.5. Null: 1 in 5 until there are 100, then 1 in 10."`
	SecondOpinionShare float64  `json:"second_opinion_share" required:"false" doc:"The share of labelled images that go blind to a second person."`
}

func (s *Server) getSettings(context.Context, *struct{}) (*reply[projectSettings], error) {
	settings := s.project.Settings()
	return respond(projectSettings{settings.Instructions, settings.AuditShare, settings.SecondOpinionShare}, nil)
}

func (s *Server) putSettings(ctx context.Context, in *struct{ Body projectSettings }) (*reply[projectSettings], error) {
	return respond(in.Body, s.project.ChangeSettings(ctx, func(settings *question.Settings) error {
		settings.Instructions = in.Body.Instructions
		settings.AuditShare, settings.SecondOpinionShare = in.Body.AuditShare, in.Body.SecondOpinionShare
		return nil
	}))
}
