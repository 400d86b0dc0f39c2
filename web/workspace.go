package web

import (
	"context"
	"fmt"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/templates"
)

func (s *Server) workspaceRoutes() {
	s.page(annotator, "/label", templates.Label)
	route(s, annotator, "GET /workspace", "Get the questions, with their instructions and example images", s.getWorkspace)
}

type workspace struct {
	Owner        string                            `json:"owner" doc:"Names you in this project, for a client that stores unsent work."`
	Questions    question.Questions                `json:"questions" nullable:"false"`
	Instructions string                            `json:"instructions"`
	Examples     map[question.QuestionID][]example `json:"examples" doc:"By question id."`
}

type example struct {
	Image imageBody        `json:"image"`
	Class question.ClassID `json:"class,omitempty"`
	Value float64          `json:"value,omitempty"`
}

func (s *Server) getWorkspace(ctx context.Context, _ *struct{}) (*reply[workspace], error) {
	body := workspace{
		Owner:        fmt.Sprintf("%s-%d", s.site.ID, personOf(ctx).ID),
		Questions:    append(question.Questions{}, s.project.Questions()...),
		Instructions: s.project.Settings().Instructions,
		Examples:     map[question.QuestionID][]example{},
	}
	for _, q := range body.Questions {
		body.Examples[q.ID] = s.examplesJSON(s.project.Examples(&q))
	}
	return respond(body, nil)
}

func (s *Server) examplesJSON(examples []project.Example) []example {
	present := []example{}
	for _, e := range examples {
		if image, ok := s.project.Catalog.Image(e.Image); ok && !image.Missing {
			present = append(present, example{imageJSON(image), e.Class, e.Value})
		}
	}
	return present
}
