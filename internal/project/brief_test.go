package project

import (
	"math"
	"slices"
	"testing"

	"labeler/internal/question"
)

func TestAScopeHoldsWhatItsQuestionsDependOn(t *testing.T) {
	all := question.Questions{
		{ID: 1, Kind: question.Classes},
		{ID: 2, Kind: question.Classes, OnlyIf: &question.Condition{Question: 1}},
		{ID: 3, Kind: question.Slider, OnlyIf: &question.Condition{Question: 2}},
		{ID: 4, Kind: question.Classes},
	}
	if scope := ScopeOf(all, []question.QuestionID{3}, true); !slices.Equal(scope.Questions, []question.QuestionID{3, 2, 1}) || !scope.Spreads {
		t.Errorf("the slider's scope is %+v", scope)
	}
	if scope := ScopeOf(all, []question.QuestionID{4}, true); len(scope.Questions) != 1 || scope.Spreads {
		t.Errorf("the lone question's scope is %+v", scope)
	}
}

func TestBriefsAreKeptAndGiveTheModelsAnswers(t *testing.T) {
	f := newFixture(t, 30)
	f.labelIDs(1, 10, func(image question.Image) question.Answer {
		return question.Answer{Question: 1, Value: f.ages[image.Path]}
	})
	must(t, f.AwaitModel(t.Context()))
	m := f.Model()
	scope := ScopeOf(f.Questions(), []question.QuestionID{1}, true)
	if first := m.Briefs(scope); m.Briefs(scope) != first {
		t.Error("the model did not keep them")
	}
	const unknown = 99
	for _, ids := range [][]question.ImageID{{20, 12}, {11, 12, unknown, 20, 30, 11}} {
		want := m.Predict(ids)
		for i, brief := range m.Briefs(scope).Predict(ids) {
			got, guessed := brief.For(1)
			whole, _ := want[i].For(1)
			if guessed != (ids[i] != unknown) || math.Abs(got.Value-whole.Value) > 0.01 || math.Abs(got.SD-whole.SD) > 0.01 {
				t.Errorf("image %d: got %+v, want %+v", ids[i], brief, want[i])
			}
		}
	}
}
