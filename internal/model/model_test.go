package model

import (
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

func (w *world) items(rows []int) []Item {
	items := make([]Item, len(rows))
	for i, row := range rows {
		items[i].Views = map[string][]float32{"class": w.x.Row(row)}
	}
	return items
}

func (w *world) predict(t testing.TB, m *Model, rows []int) []question.Prediction {
	t.Helper()
	all, err := m.Predict(t.Context(), nil, w.items(rows))
	if err != nil {
		t.Fatal(err)
	}
	var predictions []question.Prediction
	for _, p := range all {
		predictions = append(predictions, p.Prediction)
	}
	return predictions
}

func TestAModelPredictsThePoolsItemsFromTheirViewsAlone(t *testing.T) {
	w := newWorld(200, 6, 1.5)
	rows := al.Sequence(0, 200)
	snapshot := w.fit(t, question.Questions{species, age}, w.examples(40), Options{}).Snapshot()
	checkSame(t, w.predict(t, snapshot.Model(), rows), snapshot.Predict(rows))
}

func TestAModelPredictsItemsOutsideItsPool(t *testing.T) {
	w := newWorld(300, 6, 0.5)
	w.pool = NewPool(200, w.pool.views, nil)
	m := w.fit(t, question.Questions{species}, w.examples(30), Options{}).Snapshot().Model()
	for i, p := range w.predict(t, m, al.Sequence(200, 300)) {
		if want := w.truth(200 + i).Verdict.Answers[0]; !p.Guesses[0].Equal(want) {
			t.Fatalf("row %d is %+v, not %+v", 200+i, p.Guesses[0], want)
		}
	}
	_, err := m.Predict(t.Context(), nil, []Item{{Views: map[string][]float32{"class": {1, 2}}}})
	if question.CodeOf(err) != question.Invalid {
		t.Errorf("features of another width give %v", err)
	}
}

func TestOnlyAddedAnswersAreLearntByAnUpdate(t *testing.T) {
	w := newWorld(30, 6, 0.3)
	answers := w.truth(0).Verdict.Answers
	first := Example{0, question.Verdict{Answers: answers[:1]}}
	for name, c := range map[string]struct {
		example Example
		learnt  int
		inLine  bool
	}{
		"the same":          {first, 0, true},
		"a further answer":  {Example{0, question.Verdict{Answers: answers[:2]}}, 1, true},
		"another answer":    {Example{0, question.Verdict{Answers: w.truth(1).Verdict.Answers[:1]}}, 0, false},
		"a withdrawal":      {Example{Row: 0}, 0, false},
		"a row of new data": {Example{30, first.Verdict}, 0, false},
	} {
		m := w.fit(t, question.Questions{species, age}, []Example{first}, plain)
		if learnt, inLine := m.Observe(c.example); learnt != c.learnt || inLine != c.inLine {
			t.Errorf("%s: learnt %d, in line: %v", name, learnt, inLine)
		}
	}
}

func TestItemsPredictedTogetherErrLessAndThePoolsOwnStayTheSame(t *testing.T) {
	w := newWorld(1000, 4, 1.6)
	// The new items come from another session, which shifts each cluster a way of its own.
	for row := 200; row < 1000; row++ {
		simd.Axpy(0.6, w.x.Row(row%4+4), w.x.Row(row))
	}
	w.pool = NewPool(200, w.pool.views, nil)
	snapshot := w.fit(t, question.Questions{species}, w.examples(20), Options{}).Snapshot()
	wrong := func(m *Model) (n int) {
		for i, p := range w.predict(t, m, al.Sequence(200, 1000)) {
			n += int(indicator(int(p.Guesses[0].Class) != i%4+1))
		}
		return n
	}
	together := snapshot.Model().Together()
	if alone, joined := wrong(snapshot.Model()), wrong(together); joined >= alone {
		t.Errorf("%d are wrong alone, and %d together", alone, joined)
	}
	checkSame(t, w.predict(t, together, al.Sequence(0, 1000)), snapshot.Predict(al.Sequence(0, 200)))
}
