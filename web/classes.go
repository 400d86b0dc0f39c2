package web

import (
	"context"

	"labeler/internal/question"
)

func (s *Server) classRoutes() {
	route(s, annotator, "POST /questions/{id}/classes", "Add a class, or get the one that has this name", s.addClass)
	route(s, admin, "PATCH /questions/{id}/classes/{class}", "Rename a class", s.renameClass)
	route(s, admin, "POST /questions/{id}/classes/{class}/merge", "Merge a class into another", s.mergeClass)
}

type className struct {
	Name string `json:"name"`
}

func (s *Server) addClass(ctx context.Context, in *struct {
	ID   question.QuestionID `path:"id"`
	Body className
}) (*reply[question.Class], error) {
	var id question.ClassID
	q, err := s.changeQuestion(ctx, in.ID, func(q *question.Question) (err error) {
		if !q.Traits().HasClasses {
			return question.Invalidf(q.Name, "this question has no classes")
		}
		id, err = q.AddClass(in.Body.Name)
		return err
	})
	return respond(question.Class{ID: id, Name: q.ClassName(id)}, err)
}

func (s *Server) renameClass(ctx context.Context, in *struct {
	ID    question.QuestionID `path:"id"`
	Class question.ClassID    `path:"class"`
	Body  className
}) (*reply[question.Question], error) {
	return respond(s.changeQuestion(ctx, in.ID, func(q *question.Question) error { return q.RenameClass(in.Class, in.Body.Name) }))
}

type classMerge struct {
	Into question.ClassID `json:"into" doc:"The class that stays."`
}

func (s *Server) mergeClass(ctx context.Context, in *struct {
	ID    question.QuestionID `path:"id"`
	Class question.ClassID    `path:"class"`
	Body  classMerge
}) (*reply[question.Question], error) {
	return respond(s.changeQuestion(ctx, in.ID, func(q *question.Question) error { return q.MergeClass(in.Class, in.Body.Into) }))
}
