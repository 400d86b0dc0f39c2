package web

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"labeler/internal/question"
	"labeler/internal/report"
)

// GalleryQuery filters the gallery.
type GalleryQuery struct {
	FieldQuery
	Question      question.QuestionID `query:"question" doc:"The question that the filters are about. By default the first."`
	Label         string              `query:"label" doc:"A class's id, or: present, absent, unnameable."`
	Prediction    string              `query:"prediction" doc:"As label. Images that the model has learnt from, or that await an audit, have none."`
	MinConfidence string              `query:"min_confidence" doc:"A number from 0 to 1."`
	MaxConfidence string              `query:"max_confidence"`
	MinValue      string              `query:"min_value" doc:"A slider's labelled value, or else the predicted one."`
	MaxValue      string              `query:"max_value"`
	Annotator     question.PersonID   `query:"annotator"`
	Folder        string              `query:"folder" doc:"How the file name starts."`
	Shuffle       uint64              `query:"shuffle" doc:"Seeds a random order."`
	From          int                 `query:"from" minimum:"0"`
}

func (g *GalleryQuery) filter(questions question.Questions) (report.Filter, error) {
	q := questions.ByID(g.Question)
	switch {
	case q == nil && g.Question != 0:
		return report.Filter{}, question.Invalidf("question", "there is no question %d", g.Question)
	case q == nil && len(questions) > 0:
		q = &questions[0]
	case q == nil:
		q = &question.Question{}
	}
	f := report.Filter{Question: q.ID, Annotator: g.Annotator, Shuffle: g.Shuffle}
	f.Folder = strings.TrimLeft(strings.ReplaceAll(question.CleanName(g.Folder), `\`, "/"), "/")
	err := cmp.Or(
		parseMatch(&f.Label, "label", g.Label, q), parseMatch(&f.Prediction, "prediction", g.Prediction, q),
		parseBound(&f.Confidence.Min, "min_confidence", g.MinConfidence), parseBound(&f.Confidence.Max, "max_confidence", g.MaxConfidence),
		parseBound(&f.Value.Min, "min_value", g.MinValue), parseBound(&f.Value.Max, "max_value", g.MaxValue),
	)
	return f, err
}

func parseMatch(match *report.Match, field, text string, q *question.Question) error {
	class, _ := strconv.Atoi(text)
	*match = report.Match{
		Present: text == "present", Absent: text == "absent", Unnameable: text == question.UnnameableName, Class: q.Resolve(question.ClassID(class)),
	}
	if text != "" && *match == (report.Match{}) {
		return question.Invalidf(field, "it must be a class's id, present, absent or unnameable")
	}
	return nil
}

func parseBound(bound **float64, field, text string) error {
	if text == "" {
		return nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) {
		return question.Invalidf(field, "it must be a number")
	}
	*bound = &x
	return nil
}
