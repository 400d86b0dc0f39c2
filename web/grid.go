package web

import (
	"context"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/templates"
)

func (s *Server) gridRoutes() {
	s.page(annotator, "/grid", templates.Grid)
	route(s, annotator, "POST /grid/next", "Lease a screen of images to which the model gives one answer", s.nextScreen)
}

type screenBody struct {
	project.Subject
	Verdict VerdictBody `json:"verdict" doc:"What the model says of each of the images."`
	Images  []imageBody `json:"images" doc:"The least certain first."`
	Leases  []string    `json:"leases" doc:"One for each image."`
}

type screenOrTask struct {
	Screen *screenBody `json:"screen,omitempty" doc:"Store its labels with POST /actions."`
	Task   *taskBody   `json:"task,omitempty" doc:"In place of a screen, if an audit is due or no screen would save work. With nothing left there is neither."`
}

func (s *Server) nextScreen(ctx context.Context, in *struct {
	FieldQuery
	Question question.QuestionID `query:"question" doc:"A question of classes or tags; the first by default."`
	Class    question.ClassID    `query:"class" doc:"Only screens of this class or with this tag, however unsure the model is."`
}) (*reply[screenOrTask], error) {
	among, err := s.visibleFields(ctx).Filter(in.Field)
	if err != nil {
		return nil, err
	}
	screen, task, err := s.project.NextScreen(ctx, personOf(ctx).ID, project.Subject{Question: in.Question, Class: in.Class}, among)
	if screen == nil {
		return respond(screenOrTask{Task: s.taskJSON(task)}, err)
	}
	verdict := verdictJSON(s.project.Questions(), screen.Verdict)
	return respond(screenOrTask{Screen: &screenBody{screen.Subject, verdict, imagesJSON(screen.Images, s.hintedImageJSON), screen.Leases}}, err)
}
