package web

import (
	"context"

	"labeler/internal/question"
)

func (s *Server) classRoutes() {
	route(s, annotator, "POST /questions/{id}/classes", "Add a class, or get the one that has this name", s.addClass)
	route(s, admin, "PATCH /questions/{id}/classes/{class}", "Rename or describe a class", s.changeClass)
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
		id, err = q.NewClass(in.Body.Name)
		return err
	})
	return respond(question.Class{ID: id, Name: q.ClassName(id)}, err)
}

type classChange struct {
	Name        *string `json:"name,omitempty"`
	Description *string `json:"description,omitempty" doc:"What the class looks like. Annotators see it, and so does a model that reads words."`
}

func (s *Server) changeClass(ctx context.Context, in *struct {
	ID    question.QuestionID `path:"id"`
	Class question.ClassID    `path:"class"`
	Body  classChange
}) (*reply[question.Question], error) {
	return respond(s.changeQuestion(ctx, in.ID, func(q *question.Question) error {
		if in.Body == (classChange{}) {
			return question.Invalidf("name", "give a name, a description or both")
		}
		if in.Body.Name != nil {
			if err := q.RenameClass(in.Class, *in.Body.Name); err != nil {
				return err
			}
		}
		if in.Body.Description == nil {
			return nil
		}
		return q.DescribeClass(in.Class, *in.Body.Description)
	}))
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
