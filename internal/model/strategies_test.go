package model

import (
	"math"
	"slices"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

// eachStrategy runs a test for every strategy, with all the questions that it can serve.
func eachStrategy(t *testing.T, test func(t *testing.T, questions question.Questions, options Options)) {
	for _, name := range Strategies() {
		questions := question.Questions{species, age, pose}
		if (Options{Strategy: name}).Check(questions) != nil {
			questions = questions[:1]
		}
		t.Run(name, func(t *testing.T) { test(t, questions, Options{Strategy: name, Seed: 7}) })
	}
}

func TestEveryStrategyHandsOutEveryImageOnce(t *testing.T) {
	varied, identical, single := newWorld(24, 4, 0.3), newWorld(12, 1, 0), newWorld(1, 1, 0)
	cantTell := question.Answers{{Question: species.ID, CantTell: true}, {Question: age.ID, CantTell: true}, {Question: pose.ID, CantTell: true}}
	cases := []struct {
		name   string
		world  *world
		answer func(row int) Example
	}{
		{"varied", varied, varied.truth},
		{"all labels equal", varied, func(row int) Example { return Example{row, varied.truth(1).Verdict} }},
		{"all unnameable", varied, func(row int) Example { return Example{row, question.Verdict{Unnameable: true}} }},
		{"nobody can tell", varied, func(row int) Example { return Example{row, question.Verdict{Answers: cantTell}} }},
		{"identical images", identical, varied.truth},
		{"one image", single, single.truth},
		{"no image", newWorld(0, 1, 0), nil},
	}
	eachStrategy(t, func(t *testing.T, questions question.Questions, options Options) {
		for _, c := range cases {
			m := c.world.fit(t, questions, nil, options)
			all := al.Sequence(0, c.world.x.Rows)
			examples := label(m, 100, func(row int) Example {
				checkFinite(t, c.name, m, all)
				return c.answer(row)
			})
			if got := slices.Sorted(slices.Values(rowsOf(examples))); !slices.Equal(got, all) {
				t.Errorf("%s: handed out %v", c.name, got)
			}
			checkFinite(t, c.name, c.world.fit(t, questions, examples, options), all)
		}
	})
}

func checkFinite(t *testing.T, name string, m *Online, rows []int) {
	t.Helper()
	var sum float64
	for _, learner := range m.learners {
		for _, score := range learner.Scores() {
			sum += float64(score)
		}
	}
	predictions := m.Snapshot().Predict(rows)
	for _, q := range m.questions {
		for _, left := range m.Snapshot().LeaveOneOut(q.ID) {
			predictions, sum = append(predictions, left.Prediction), sum+left.GivenChance
		}
	}
	for _, p := range predictions {
		sum += p.UnnameableChance
		for _, g := range p.Guesses {
			sum += g.Confidence + g.Value + g.SD
			for k, point := range g.Points {
				sum += point.X + point.Y + g.PointConfidence[k]
			}
		}
	}
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		t.Fatalf("%s: a score or prediction is not finite after %d labels", name, m.learnt())
	}
}

func TestEveryStrategyRespectsHeldReservedAndIneligibleRows(t *testing.T) {
	w := newWorld(60, 5, 0.3)
	eachStrategy(t, func(t *testing.T, questions question.Questions, options Options) {
		options.Reserved = func(row int) bool { return row >= 50 }
		m := w.fit(t, questions, w.examples(10), options)
		picks := m.Choose(100, al.Sequence(10, 20), func(_ question.QuestionID, row int) bool { return row >= 10 })
		if slices.Sort(picks); !slices.Equal(picks, al.Sequence(20, 50)) {
			t.Errorf("picked %v", picks)
		}
	})
}

func TestEveryStrategyRepeatsItselfForOneSeed(t *testing.T) {
	w := newWorld(60, 5, 0.3)
	eachStrategy(t, func(t *testing.T, questions question.Questions, options Options) {
		run := func() []int { return rowsOf(label(w.fit(t, questions, nil, options), 12, w.truth)) }
		if first, second := run(), run(); !slices.Equal(first, second) {
			t.Errorf("picked %v, then %v", first, second)
		}
	})
}

func TestPeopleWhoAskAtOnceGetDifferentBursts(t *testing.T) {
	const bursts = 50
	w := newWorld(bursts*10, bursts, 0.01)
	eachStrategy(t, func(t *testing.T, questions question.Questions, options Options) {
		if options.Strategy == "random" {
			return // uniform draws may meet
		}
		for _, labels := range []int{0, 20} {
			m := w.fit(t, questions, w.examples(labels), options)
			unlabelled := func(_ question.QuestionID, row int) bool { return row >= labels }
			var oneByOne []int
			for range 3 {
				oneByOne = append(oneByOne, m.Choose(1, oneByOne, unlabelled)...)
			}
			for _, picks := range [][]int{oneByOne, m.Choose(3, nil, unlabelled)} {
				if a, b, c := picks[0]%bursts, picks[1]%bursts, picks[2]%bursts; a == b || a == c || b == c {
					t.Errorf("with %d labels, the picks are from bursts %d, %d and %d", labels, a, b, c)
				}
			}
		}
	})
}
