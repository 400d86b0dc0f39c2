package predict

import (
	"slices"
	"testing"

	"labeler/internal/labelfile"
	"labeler/internal/model"
	"labeler/internal/modelfile"
	"labeler/internal/question"
	"labeler/internal/stats"
)

func TestAPrecisionAcceptsSureClassesAndNothingOfAnUnfamiliarImage(t *testing.T) {
	questions := question.Questions{{ID: 1, Name: "species", Kind: question.Classes}, {ID: 2, Name: "age", Kind: question.Slider}}
	sure := stats.Guess[question.ClassID]{Class: 1, Confidence: 0.99}
	unsure := stats.Guess[question.ClassID]{Class: 1, Confidence: 0.3}
	evidence := stats.Evidence[question.ClassID]{
		Trials: slices.Repeat([]stats.Trial[question.ClassID]{{Guess: sure, Right: true}, {Guess: unsure}}, 200),
		Rest:   slices.Repeat([]stats.Guess[question.ClassID]{sure, unsure}, 200),
	}
	about := &modelfile.About{Questions: questions, Taught: map[question.QuestionID]modelfile.Taught{1: {Evidence: evidence}}}
	for _, c := range []struct {
		precision, confidence float64
		unfamiliar            bool
		guesses               int
	}{
		{0, 0.3, true, 2},
		{0.9, 0.99, false, 2},
		{0.9, 0.3, false, 1},
		{0.9, 0.99, true, 0},
	} {
		j := &Job{Options: Options{Precision: c.precision}, questions: questions, asked: questions}
		if c.precision != 0 {
			j.findThresholds(about)
		}
		guesses := []question.Guess{{Answer: question.Answer{Question: 1, Class: 1}, Confidence: c.confidence}, {Answer: question.Answer{Question: 2}}}
		e := j.entry(Row{Prediction: model.Prediction{Prediction: question.Prediction{Guesses: guesses}, Unfamiliar: c.unfamiliar}})
		if len(e.Model.Guesses) != c.guesses || !slices.Equal(e.Extra, []labelfile.Cell{labelfile.Flag(c.unfamiliar)}) {
			t.Errorf("%+v gives %+v", c, e)
		}
	}
}

func TestAPrecisionWithholdsAnAnswerWithTheClassThatItDependsOn(t *testing.T) {
	asked := question.Questions{
		{ID: 1, Name: "species", Kind: question.Classes},
		{ID: 2, Name: "count", Kind: question.Slider, OnlyIf: &question.Condition{Question: 1, Classes: []question.ClassID{1}}},
	}
	j := &Job{Options: Options{Precision: 0.9}, questions: asked[1:], asked: asked}
	j.findThresholds(&modelfile.About{})
	guesses := []question.Guess{{Answer: question.Answer{Question: 1, Class: 1}, Confidence: 0.99}, {Answer: question.Answer{Question: 2}}}
	e := j.entry(Row{Prediction: model.Prediction{Prediction: question.Prediction{Guesses: guesses}}})
	if len(e.Model.Guesses) != 0 || len(j.Notes) != 1 {
		t.Errorf("without audits it gives %+v, and says %q", e.Model, j.Notes)
	}
}
