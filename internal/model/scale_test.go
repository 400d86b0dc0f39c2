package model

import (
	"slices"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

func TestEveryImageEntersTheWorkingSet(t *testing.T) {
	w, options := newWorld(500, 5, 0.5), Options{Strategy: "emoc", Limits: Limits{WorkingSet: 80}}
	entered := map[int]bool{}
	// A quarter of each set is carried over, so a tour takes 500 / 60 sets.
	for range 9 {
		m := w.fit(t, question.Questions{species}, nil, options)
		best := m.Choose(1, nil, always)[0]
		for _, row := range m.working.rows {
			entered[row] = true
		}
		options.Previous = m.Snapshot()
		if next := w.fit(t, question.Questions{species}, nil, options).working.rows; len(next) != 80 || !slices.Contains(next, best) {
			t.Fatalf("the best row, %d, is not among %v", best, next)
		}
	}
	if len(entered) != 500 {
		t.Errorf("%d rows entered", len(entered))
	}
}

func TestRowsBeyondTheWorkingSetAreHandedOutLast(t *testing.T) {
	m := newWorld(100, 5, 0.5).fit(t, question.Questions{age}, nil, Options{Limits: Limits{WorkingSet: 20}})
	picks := m.Choose(200, []int{0, 99}, always)
	if slices.Sort(picks); !slices.Equal(picks, al.Sequence(1, 99)) {
		t.Errorf("picked %v", picks)
	}
}

func TestALargeProjectOutgrowsEachExactFormAndKeepsLearning(t *testing.T) {
	w, questions := newWorld(1500, 10, 1), question.Questions{species}
	for _, options := range []Options{{Strategy: "emoc"}, {Strategy: "emoc", Model: "linear"}, {}} {
		options.Limits = Limits{WorkingSet: 200, ExactChoice: 40, ExactLabels: 100}
		m := w.fit(t, questions, nil, options)
		var examples []Example
		for len(examples) < 200 {
			for _, row := range m.Choose(10, nil, func(_ question.QuestionID, row int) bool { return !slices.Contains(rowsOf(examples), row) }) {
				examples = append(examples, w.truth(row))
			}
			if m.Observe(examples[len(examples)-10:]...); m.Stale() {
				options.Previous = m.Snapshot()
				if m = w.fit(t, questions, examples, options); m.Stale() {
					t.Fatal("fresh models are stale")
				}
			}
		}
		wrong := 0
		for row, p := range m.Snapshot().Predict(al.Sequence(0, 1500)) {
			wrong += int(indicator(p.Guesses[0].Class != w.truth(row).Verdict.Answers[0].Class))
		}
		if options.Previous == nil || options.Previous.Learnt() < 150 || wrong > 30 {
			t.Errorf("%s %s: %d are wrong, or the models were not rebuilt of late", options.Strategy, options.Model, wrong)
		}
	}
}
