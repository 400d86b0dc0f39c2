package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

// plain has fixed hyperparameters, so that updates can be compared with fits.
var plain = Options{Strategy: "emoc"}

// checkSame compares all the numbers in two lists of predictions.
func checkSame(t *testing.T, got, want []question.Prediction) {
	t.Helper()
	numbers := func(p question.Prediction) []float64 {
		all := []float64{p.UnnameableChance}
		for _, g := range p.Guesses {
			all = append(all, float64(g.Question), float64(g.Class), g.Value)
			for _, point := range g.Points {
				all = append(all, point.X, point.Y, float64(indicator(point.Hidden)))
			}
		}
		return all
	}
	for i := range want {
		if !slices.EqualFunc(numbers(got[i]), numbers(want[i]), func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
			t.Fatalf("prediction %d is\n%+v, not\n%+v", i, got[i], want[i])
		}
	}
}

func TestUpdatesPredictAsAFreshFitDoes(t *testing.T) {
	w, questions := newWorld(90, 6, 0.3), question.Questions{species, age, pose}
	for _, model := range []string{"rbf", "linear", "lsr"} {
		options := Options{Strategy: "emoc", Model: model}
		m := w.fit(t, questions, nil, options)
		asked := 0
		examples := label(m, 50, func(row int) Example {
			e := w.truth(row)
			if asked++; asked%9 == 0 {
				e.Verdict = question.Verdict{Unnameable: true}
			} else if asked%4 == 0 {
				e.Verdict.Answers[asked%3] = question.Answer{Question: questions[asked%3].ID, CantTell: true}
			}
			return e
		})
		all := al.Sequence(0, 90)
		got, want := m.Snapshot().Predict(all), w.fit(t, questions, examples, options).Snapshot().Predict(all)
		// Calibration is frozen between fits.
		for i := range got {
			got[i].UnnameableChance = want[i].UnnameableChance
		}
		checkSame(t, got, want)
	}
}

func TestEveryKindOfQuestionIsLearnt(t *testing.T) {
	w := newWorld(120, 6, 0.2)
	m := w.fit(t, question.Questions{species, age, pose}, nil, plain)
	if guesses := m.Snapshot().Predict([]int{0})[0].Guesses; len(guesses) > 0 {
		t.Errorf("without labels the guesses are %v", guesses)
	}
	label(m, 30, w.truth)
	for row, p := range m.Snapshot().Predict(al.Sequence(0, 120)) {
		truth := w.truth(row).Verdict.Answers
		class, value, points := p.Guesses[0], p.Guesses[1], p.Guesses[2].Points
		if p.Unnameable || class.Class != truth[0].Class || math.Abs(value.Value-truth[1].Value) > 8 ||
			math.Abs(points[0].Y-truth[2].Points[0].Y) > 16 || points[1].Hidden != truth[2].Points[1].Hidden {
			t.Fatalf("row %d, which is %v, is predicted as %+v", row, truth, p)
		}
	}
}

func TestCantTellTeachesNoAnswer(t *testing.T) {
	w := newWorld(60, 6, 0.3)
	for _, q := range []question.Question{species, age, pose} {
		m := w.fit(t, question.Questions{q}, w.examples(18), plain)
		before := m.Snapshot().Predict(al.Sequence(0, 60))
		m.Observe(Example{Row: 30, Verdict: question.Verdict{Answers: question.Answers{{Question: q.ID, CantTell: true}}}})
		checkSame(t, m.Snapshot().Predict(al.Sequence(0, 60)), before)
	}
}

func TestImagesLikeThoseThatGaveNoAnswerAreAvoided(t *testing.T) {
	w := newWorld(400, 4, 0.6)
	for _, q := range []question.Question{species, age} {
		for _, refusal := range []question.Verdict{{Unnameable: true}, {Answers: question.Answers{{Question: q.ID, CantTell: true}}}} {
			wasted := 0
			label(w.fit(t, question.Questions{q}, nil, plain), 40, func(row int) Example {
				if row%4 < 2 {
					wasted++
					return Example{Row: row, Verdict: refusal}
				}
				return w.truth(row)
			})
			if wasted > 8 {
				t.Errorf("%s: %d of 40 queries went to the half of the pool that gives %+v", q.Name, wasted, refusal)
			}
		}
	}
}

func TestSlidersShareAModelUnlessAskedOfOtherImages(t *testing.T) {
	w := newWorld(60, 6, 0.3)
	var questions question.Questions
	for i := range 86 {
		questions.Add(question.Question{Name: fmt.Sprint(i), Kind: question.Slider, Max: 100})
	}
	examples := make([]Example, 20)
	for row := range examples {
		examples[row].Row = row
		for _, q := range questions[:85] {
			answer := question.Answer{Question: q.ID, Value: float64(row % 6 * int(q.ID) % 100), CantTell: row == int(q.ID)}
			examples[row].Verdict.Answers = append(examples[row].Verdict.Answers, answer)
		}
	}
	m := w.fit(t, questions, examples, plain)
	if len(m.learners) != 2 {
		t.Errorf("85 sliders and a new one have %d learners", len(m.learners))
	}
	together := m.Snapshot().Predict([]int{40})[0]
	for _, i := range []int{3, 50} {
		alone := w.fit(t, questions[i:i+1], examples, plain).Snapshot().Predict([]int{40})
		checkSame(t, []question.Prediction{{Guesses: together.Guesses[i : i+1]}}, alone)
	}
}

func TestQuestionsTakeTurns(t *testing.T) {
	w := newWorld(60, 6, 0.3)
	m := w.fit(t, question.Questions{species, age}, nil, plain)
	evenForSpecies := func(q question.QuestionID, row int) bool {
		return m.Lacks(row, q) && (row%2 == 0) == (q == species.ID)
	}
	var counts [2]int
	for range 10 {
		row := m.Choose(1, nil, evenForSpecies)[0]
		counts[row%2]++
		m.Observe(w.truth(row))
	}
	if counts != [2]int{5, 5} {
		t.Errorf("the questions chose %v", counts)
	}
	if picks := m.Choose(6, nil, func(q question.QuestionID, _ int) bool { return q == age.ID }); len(picks) != 6 {
		t.Errorf("with one question done, the picks are %v", picks)
	}
}

func TestLeaveOneOutExposesAMistake(t *testing.T) {
	w := newWorld(60, 6, 0.3)
	examples := w.examples(36)
	examples[7].Verdict = w.truth(8).Verdict
	all := w.fit(t, question.Questions{species}, examples, plain).Snapshot().LeaveOneOut(species.ID)
	worst := slices.MinFunc(all, func(a, b LeftOut) int { return int(1e6 * (a.GivenChance - b.GivenChance)) })
	if len(all) != 36 || worst.Row != 7 || worst.Guesses[0].Class != 2 {
		t.Errorf("of %d, the least likely label is %+v", len(all), worst)
	}
}

func TestASnapshotStaysAsItWasWhileLabelsArrive(t *testing.T) {
	w := newWorld(90, 6, 0.3)
	m := w.fit(t, question.Questions{species, age}, w.examples(3), Options{})
	snapshot, rows := m.Snapshot(), al.Sequence(0, 90)
	want := snapshot.Predict(rows)
	var labelling sync.WaitGroup
	labelling.Go(func() { label(m, 40, w.truth) })
	during := snapshot.Predict(rows)
	labelling.Wait()
	checkSame(t, during, want)
	checkSame(t, snapshot.Predict(rows), want)
}

func TestSimilarImagesComeFromTheSameCluster(t *testing.T) {
	similar := newWorld(60, 6, 0.3).fit(t, nil, nil, Options{}).Snapshot().Similar(2, 9)
	if slices.Sort(similar); !slices.Equal(similar, []int{8, 14, 20, 26, 32, 38, 44, 50, 56}) {
		t.Errorf("got %v", similar)
	}
}

func TestFitRefusesWrongOptionsAndStopsWhenCancelled(t *testing.T) {
	w, questions := newWorld(12, 3, 0.3), question.Questions{species, age}
	for _, options := range []Options{{Strategy: "best"}, {Strategy: "margin"}, {Model: "tree"}, {Reference: "some"}, {Power: -1}, {Power: math.NaN()}, {ReferenceSize: -1}} {
		if _, err := Fit(t.Context(), w.pool, questions, nil, options); question.CodeOf(err) != question.Invalid {
			t.Errorf("%+v gives %v", options, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, w.pool, questions, w.examples(6), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}
}
