package model

import (
	"reflect"
	"slices"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

// marks has a tag for each bit of a cluster's number.
var marks = question.Question{ID: 1, Name: "marks", Kind: question.Tags, Classes: []question.Class{
	{ID: 1, Name: "one"}, {ID: 2, Name: "two"}, {ID: 3, Name: "four"},
}}

func (w *world) tagged(q *question.Question, row int) Example {
	var tags []question.ClassID
	for bit, tag := range q.Classes {
		if (row%w.clusters)>>bit&1 == 1 {
			tags = append(tags, tag.ID)
		}
	}
	return Example{Row: row, Verdict: question.Verdict{Answers: question.Answers{q.WithTags(tags)}}}
}

func (w *world) guessTags(t *testing.T, m *Model) (guesses []question.Guess) {
	t.Helper()
	predictions, err := m.Predict(t.Context(), nil, w.items(al.Sequence(0, w.x.Rows)))
	if err != nil {
		t.Fatal(err)
	}
	for _, prediction := range predictions {
		guess, _ := prediction.For(marks.ID)
		guesses = append(guesses, guess)
	}
	return guesses
}

func TestAFewChosenLabelsTeachEveryCombinationOfTags(t *testing.T) {
	w := newWorld(400, 8, 0.4)
	for _, strategy := range []string{Auto, "emoc"} {
		m := w.fit(t, question.Questions{marks}, nil, Options{Strategy: strategy})
		label(m, 24, func(row int) Example { return w.tagged(&marks, row) })
		guesses := w.guessTags(t, m.Snapshot().Model())
		wrong := 0
		for row, guess := range guesses {
			if !guess.Equal(w.tagged(&marks, row).Verdict.Answers[0]) {
				wrong++
			}
		}
		if wrong > 4 {
			t.Errorf("%s: %d of 400 are wrong", strategy, wrong)
		}

		data, err := m.Snapshot().Model().Encode()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := Decode(data, question.Questions{marks})
		if err != nil || !reflect.DeepEqual(w.guessTags(t, decoded), guesses) {
			t.Errorf("%s: the saved model guesses otherwise: %v", strategy, err)
		}
	}
}

func TestEarlyAnswersTeachNothingOfALaterTag(t *testing.T) {
	w := newWorld(400, 8, 0.4)
	before := marks
	before.Classes = marks.Classes[:2]
	var examples []Example
	for row := range 200 {
		examples = append(examples, w.tagged(&before, row))
	}
	untaught := w.guessTags(t, w.fit(t, question.Questions{marks}, examples, Options{}).Snapshot().Model())
	if slices.ContainsFunc(untaught, func(g question.Guess) bool { return g.Confidence > 0.5 }) {
		t.Error("it is sure of a tag that nobody was asked about")
	}
	for row := 200; row < 216; row++ {
		examples = append(examples, w.tagged(&marks, row))
	}
	for row, guess := range w.guessTags(t, w.fit(t, question.Questions{marks}, examples, Options{}).Snapshot().Model()) {
		if guess.Has(3) != (row%8 >= 4) {
			t.Fatalf("row %d is given %v", row, guess.Tags)
		}
	}
}
