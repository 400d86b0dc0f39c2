package web

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/question"
	"labeler/templates"
)

func (s *Server) questionRoutes() {
	s.page(admin, "/setup", templates.Setup)
	s.page(admin, "/questions", templates.Questions)
	route(s, annotator, "GET /questions", "List the questions", s.listQuestions)
	route(s, admin, "POST /questions", "Add a question", s.addQuestion)
	route(s, admin, "PATCH /questions/{id}", "Change a question, in ways that keep its labels' meaning", s.editQuestion)
	route(s, admin, "DELETE /questions/{id}", "Remove a question that nobody has answered", s.removeQuestion)
}

type questionList struct {
	Questions    question.Questions `json:"questions" nullable:"false"`
	Instructions string             `json:"instructions" doc:"For the project as a whole."`
}

func (s *Server) listQuestions(context.Context, *struct{}) (*reply[questionList], error) {
	return respond(questionList{append(question.Questions{}, s.project.Questions()...), s.project.Settings().Instructions}, nil)
}

// QuestionChange holds what may change in a question. Fields that are left out stay as they are.
type QuestionChange struct {
	Instructions  *string             `json:"instructions,omitempty"`
	NoSuggestions *bool               `json:"no_suggestions,omitempty" doc:"Keep the model's answer from annotators."`
	OnlyIf        *question.Condition `json:"only_if,omitempty" doc:"Ask it only of some images. An empty object has it asked of all."`
	Classes       []string            `json:"classes,omitempty" maxItems:"10000" doc:"Classes or tags to add."`
	Min           *float64            `json:"min,omitempty"`
	Max           *float64            `json:"max,omitempty"`
	Step          *float64            `json:"step,omitempty" doc:"0 for a continuous slider."`
	Unit          *string             `json:"unit,omitempty" maxLength:"40"`
	Points        *[]string           `json:"points,omitempty" doc:"All of the points. Once there are labels, new ones go last."`
	Skeleton      *[][2]int           `json:"skeleton,omitempty" doc:"Pairs of positions in points, from 0."`
}

func (c QuestionChange) apply(q *question.Question) error {
	traits := q.Traits()
	switch {
	case c.Classes != nil && !traits.HasClasses:
		return question.Invalidf(q.Name, "its kind is %s, which has no classes", q.Kind)
	case (c.Min != nil || c.Max != nil || c.Step != nil || c.Unit != nil) && !traits.HasRange:
		return question.Invalidf(q.Name, "its kind is %s, which has no range, step or unit", q.Kind)
	case (c.Points != nil || c.Skeleton != nil) && !traits.HasPoints:
		return question.Invalidf(q.Name, "its kind is %s, which has no points", q.Kind)
	}
	setIfGiven(&q.Instructions, c.Instructions)
	setIfGiven(&q.NoSuggestions, c.NoSuggestions)
	if c.OnlyIf != nil {
		q.OnlyIf = c.OnlyIf
		if c.OnlyIf.Question == 0 && len(c.OnlyIf.Classes) == 0 {
			q.OnlyIf = nil
		}
	}
	setIfGiven(&q.Min, c.Min)
	setIfGiven(&q.Max, c.Max)
	setIfGiven(&q.Step, c.Step)
	setIfGiven(&q.Unit, c.Unit)
	setIfGiven(&q.Points, c.Points)
	setIfGiven(&q.Skeleton, c.Skeleton)
	for i, point := range q.Points {
		q.Points[i] = question.CleanName(point)
	}
	return addClasses(q, c.Classes)
}

// addClasses leaves out names that are there already, exactly: an admin's "a" and "A" are two classes.
func addClasses(q *question.Question, names []string) error {
	present := map[string]bool{}
	for _, class := range q.LiveClasses() {
		present[class.Name] = true
	}
	for _, name := range names {
		if name = question.CleanName(name); !present[name] {
			if _, err := q.AppendClass(name); err != nil {
				return err
			}
			present[name] = true
		}
	}
	return nil
}

// kindName lists the kinds of question in the OpenAPI document.
type kindName question.Kind

// Schema implements huma.SchemaProvider.
func (kindName) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, kind := range question.Kinds() {
		schema.Enum = append(schema.Enum, string(kind))
	}
	return schema
}

type newQuestion struct {
	Name string   `json:"name" doc:"Also the name of its column in exports."`
	Kind kindName `json:"kind"`
	QuestionChange
}

func (s *Server) addQuestion(ctx context.Context, in *struct{ Body newQuestion }) (*reply[question.Question], error) {
	var added question.Question
	err := s.project.ChangeQuestions(ctx, func(questions *question.Questions) error {
		name := question.CleanName(in.Body.Name)
		if questions.ByName(name) != nil {
			return question.Invalidf("name", "there is already a question %q", name)
		}
		q := questions.Add(question.Question{Name: name, Kind: question.Kind(in.Body.Kind)})
		q.Open = q.Traits().HasClasses && len(in.Body.Classes) == 0
		err := in.Body.apply(q)
		added = *q
		return err
	})
	return respond(added, err)
}

func (s *Server) editQuestion(ctx context.Context, in *struct {
	ID   question.QuestionID `path:"id"`
	Body QuestionChange
}) (*reply[question.Question], error) {
	return respond(s.changeQuestion(ctx, in.ID, in.Body.apply))
}

func (s *Server) removeQuestion(ctx context.Context, in *struct {
	ID question.QuestionID `path:"id"`
}) (*struct{}, error) {
	return nil, s.project.ChangeQuestions(ctx, func(questions *question.Questions) error {
		if questions.ByID(in.ID) == nil {
			return errUnknownQuestion
		}
		*questions = slices.DeleteFunc(*questions, func(q question.Question) bool { return q.ID == in.ID })
		return nil
	})
}

var errUnknownQuestion = question.Errorf(question.NotFound, "there is no such question")

// changeQuestion stores what change makes of one question, and returns the result.
func (s *Server) changeQuestion(ctx context.Context, id question.QuestionID, change func(*question.Question) error) (changed question.Question, err error) {
	err = s.project.ChangeQuestions(ctx, func(questions *question.Questions) error {
		q := questions.ByID(id)
		if q == nil {
			return errUnknownQuestion
		}
		err := change(q)
		changed = *q
		return err
	})
	return changed, err
}

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
