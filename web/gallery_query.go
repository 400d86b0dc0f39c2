package web

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"labeler/internal/question"
	"labeler/internal/report"
)

// GalleryFilter picks images of the gallery.
type GalleryFilter struct {
	FieldQuery
	Question      question.QuestionID `query:"question" doc:"The question that the filters are about. By default the first."`
	Label         string              `query:"label" doc:"A class's id, or: present, absent, unnameable."`
	Prediction    string              `query:"prediction" doc:"As label. Images that the model has learnt from, or that await an audit, have none."`
	Answer        string              `query:"answer" doc:"As label, about the label or, where there is none, the prediction."`
	MinConfidence string              `query:"min_confidence" doc:"A number from 0 to 1."`
	MaxConfidence string              `query:"max_confidence"`
	MinValue      string              `query:"min_value" doc:"A slider's labelled value, or else the predicted one."`
	MaxValue      string              `query:"max_value"`
	Status        report.Standing     `query:"status" enum:"pending,labelled,audit,test,accepted,set_aside"`
	Annotator     question.PersonID   `query:"annotator"`
	Batch         int                 `query:"batch" minimum:"0"`
	Folder        string              `query:"folder" doc:"How the file name starts."`
	Cell          []question.ClassID  `query:"cell" minItems:"2" maxItems:"2" doc:"A cell of the confusion matrix: the ids of the labelled and the predicted class."`
	Duplicates    string              `query:"duplicates" enum:"extra" doc:"The near-duplicates, without the first of each group."`
	Images        []question.ImageID  `query:"images" maxItems:"500" doc:"Only these ids, in this order."`
}

// GalleryQuery asks for a page of the gallery.
type GalleryQuery struct {
	GalleryFilter
	Sort    report.Sort      `query:"sort" enum:"confidence,-confidence,value,-value,time,-time,likeness" doc:"Rising, or with a minus falling. All but time leave out the images that await an audit."`
	Like    question.ImageID `query:"like" doc:"List this image, and then those that look most like it."`
	Shuffle uint64           `query:"shuffle" doc:"Seeds a random order."`
	From    int              `query:"from" minimum:"0"`
}

func (g *GalleryFilter) question(questions question.Questions) (*question.Question, error) {
	switch q := questions.ByID(g.Question); {
	case q != nil:
		return q, nil
	case g.Question != 0:
		return nil, question.Invalidf("question", "there is no question %d", g.Question)
	case len(questions) > 0:
		return &questions[0], nil
	}
	return &question.Question{}, nil
}

func (s *Server) galleryFilter(ctx context.Context, g *GalleryFilter) (f report.Filter, q *question.Question, err error) {
	if q, err = g.question(s.project.Questions()); err != nil {
		return f, nil, err
	}
	f = report.Filter{Question: q.ID, Standing: g.Status, Annotator: g.Annotator, Batch: g.Batch}
	f.Folder = strings.TrimLeft(strings.ReplaceAll(question.CleanName(g.Folder), `\`, "/"), "/")
	if len(g.Images) > 0 {
		f.Ranking = g.Images
	}
	if len(g.Cell) == 2 {
		f.Ranking = s.progress.Confused(q.ID, g.Cell[0], g.Cell[1])
	}
	if g.Duplicates != "" {
		f.Blind = true
		if f.Ranking, err = s.progress.ExtraCopies(ctx); err != nil {
			return f, nil, err
		}
	}
	f.Fields, err = s.visibleFields(ctx).Filter(g.Field)
	err = cmp.Or(err,
		parseMatch(&f.Label, "label", g.Label, q),
		parseMatch(&f.Prediction, "prediction", g.Prediction, q),
		parseMatch(&f.Answer, "answer", g.Answer, q),
		parseBound(&f.Confidence.Min, "min_confidence", g.MinConfidence),
		parseBound(&f.Confidence.Max, "max_confidence", g.MaxConfidence),
		parseBound(&f.Value.Min, "min_value", g.MinValue),
		parseBound(&f.Value.Max, "max_value", g.MaxValue),
	)
	return f, q, err
}

// orderedFilter gives the filter its order, which is worked out for the first page and kept for the others.
func (s *Server) orderedFilter(ctx context.Context, in *GalleryQuery) (report.Filter, error) {
	filter, q, err := s.galleryFilter(ctx, &in.GalleryFilter)
	if err != nil || in.Sort == "" && in.Like == 0 {
		filter.Shuffle = in.Shuffle
		return filter, err
	}
	filter.Blind = filter.Blind || in.Sort.Blind() || in.Like != 0
	name := fmt.Sprintf("%#v %s %d", in.GalleryFilter, in.Sort, in.Like)
	filter.Ranking, err = s.progress.Listings.Get(name, in.From > 0, func() ([]question.ImageID, error) {
		if in.Like != 0 {
			return s.progress.RankLike(in.Like)
		}
		return s.progress.Sorted(ctx, filter, q, in.Sort)
	})
	return filter, err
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
