package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// words returns a view in which a sentence that ends in "kindK" describes cluster K, and so does that for its age.
// Rows from arrived on lack it.
func (w *world) words(arrived int) al.View {
	unit := w.x.Gather(al.Sequence(0, w.x.Rows))
	centres := al.NewMatrix(w.clusters, unit.Cols)
	for i := range unit.Rows {
		al.Normalize(unit.Row(i))
		simd.Axpy(1, unit.Row(i), centres.Row(i%w.clusters))
	}
	view := al.View{Name: "words", Width: unit.Cols, Missing: unit.Rows - arrived}
	view.Row = func(i int) []float32 {
		if i >= arrived {
			return nil
		}
		return unit.Row(i)
	}
	view.Sentences = func(_ context.Context, sentences []string) (vectors [][]float32, _ error) {
		for _, sentence := range sentences {
			vector := make([]float32, unit.Cols)
			for cluster := range w.clusters {
				if strings.HasSuffix(sentence, fmt.Sprint("kind", cluster)) || strings.Contains(sentence, fmt.Sprintf("age %d ", 90*cluster/w.clusters)) {
					copy(vector, centres.Row(cluster))
					al.Normalize(vector)
					simd.Scale(vector, 0.1, vector)
				}
			}
			vectors = append(vectors, vector)
		}
		return vectors, nil
	}
	return view
}

func (w *world) with(words al.View) *world {
	c := *w
	c.pool = NewPool(w.x.Rows, []al.View{w.pool.views[0], words}, nil)
	return &c
}

// named calls class i+1 by the name of cluster i+shift.
func named(clusters, shift int) question.Question {
	q := species
	for i := range clusters {
		_, _ = q.AppendClass(fmt.Sprint("kind", (i+shift)%clusters))
	}
	return q
}

// wrongClasses counts the rows whose class is not guessed, or wrongly.
func (w *world) wrongClasses(m *Online) (wrong int) {
	for row, p := range m.Snapshot().Predict(al.Sequence(0, w.x.Rows)) {
		if guess, _ := p.For(species.ID); int(guess.Class) != row%w.clusters+1 {
			wrong++
		}
	}
	return wrong
}

func TestNamesAnswerBeforeAnyLabel(t *testing.T) {
	w := newWorld(120, 6, 0.4)
	w = w.with(w.words(120))
	m := w.fit(t, question.Questions{named(6, 0), age, pose}, nil, Options{})
	if wrong := w.wrongClasses(m); wrong > 0 {
		t.Errorf("%d classes are wrong", wrong)
	}
	for row, p := range m.Snapshot().Predict(al.Sequence(0, 6)) {
		class, _ := p.For(species.ID)
		slider, _ := p.For(age.ID)
		if len(p.Guesses) != 2 || p.Unnameable || class.Confidence > 0.5 || math.Abs(slider.Value-15*float64(row)) > 3 || slider.SD < 25 {
			t.Errorf("row %d: %+v", row, p)
		}
	}
}

func TestNamesAloneAreSurerOfAClearerLead(t *testing.T) {
	plain := typicalCurve.chances([]float32{0.9, 0.1}, 0)[0]
	narrow := typicalCurve.chances([]float32{0.6, 0.4}, 0)[0]
	if plain <= narrow || plain > 0.5 {
		t.Errorf("a clear lead gives %v, and a narrow one %v", plain, narrow)
	}
}

func TestADescriptionMakesUpForACode(t *testing.T) {
	w := newWorld(120, 6, 0.4)
	w = w.with(w.words(120))
	q := named(6, 0)
	m := w.fit(t, question.Questions{q}, nil, Options{})
	described := question.Questions{q}.Clone()
	for i := range described[0].Classes {
		class := &described[0].Classes[i]
		class.Description = class.Name
		class.Name = fmt.Sprint("C", i)
	}
	if m.Reworded(question.Questions{q}) || !m.Reworded(described) {
		t.Error("only new wording calls for a fit")
	}
	if wrong := w.wrongClasses(w.fit(t, described, nil, Options{})); wrong > 0 {
		t.Errorf("%d classes are wrong", wrong)
	}
}

func TestAFewLabelsOverruleMisleadingNames(t *testing.T) {
	w := newWorld(120, 6, 0.4)
	w = w.with(w.words(120))
	misled := w.fit(t, question.Questions{named(6, 1)}, w.examples(6), Options{})
	if belief := slices.Max(misled.tasks[0].names.Belief); belief > 0.05 || w.wrongClasses(misled) > 0 {
		t.Errorf("a belief of %v leaves %d wrong", belief, w.wrongClasses(misled))
	}

	swapped := named(6, 0)
	swapped.Classes[0].Name, swapped.Classes[1].Name = "kind1", "kind0"
	m := w.fit(t, question.Questions{swapped}, w.examples(24), Options{})
	if belief := m.tasks[0].names.Belief; belief[0] >= belief[2] || belief[2] < 0.3 || w.wrongClasses(m) > 0 {
		t.Errorf("with two names swapped, the beliefs %v leave %d wrong", belief, w.wrongClasses(m))
	}
}

func TestLeavingOutTheLastLabelRestoresThePredictionBeforeIt(t *testing.T) {
	w := newWorld(60, 6, 1)
	w = w.with(w.words(60))
	for _, q := range []question.Question{named(6, 0), age} {
		m := w.fit(t, question.Questions{q}, w.examples(3), Options{})
		m.Observe(w.truth(3), Example{Row: 4, Verdict: unnameable})
		before := m.tasks[0].posterior(w.pool.batch([]int{11}))
		m.Observe(w.truth(11))
		label := m.tasks[0].leftOut(5, 6)[0]
		for answer, target := range m.tasks[0].targets([]Example{w.truth(11)}).Row(0)[al.FirstAnswer:] {
			want := before.Mean(0, al.FirstAnswer+answer)
			if math.Abs(float64(label.mean(answer)-want)) > 1e-3 || math.Abs(float64(label.targets.answers()[answer]-target)) > 1e-6 {
				t.Errorf("%s, output %d: %v for %v, want %v for %v", q.Name, answer, label.mean(answer), label.targets, want, target)
			}
		}
	}
}

func TestANamedClassWithNoExampleIsLookedFor(t *testing.T) {
	w := newWorld(400, 40, 0.6)
	w = w.with(w.words(400))
	var examples []Example
	for _, e := range w.examples(200) {
		if e.Row%40 != 7 {
			examples = append(examples, e)
		}
	}
	m := w.fit(t, question.Questions{named(40, 0)}, examples, Options{})
	if unseen := m.tasks[0].unseen(); !slices.Equal(unseen, []int{al.FirstAnswer + 7}) {
		t.Fatalf("the outputs %v are unseen", unseen)
	}
	picks := m.Choose(10, nil, func(q question.QuestionID, row int) bool { return !m.taught.verdict(row).Covers(q) })
	if !slices.ContainsFunc(picks, func(row int) bool { return row%40 == 7 }) {
		t.Errorf("it picked %v", picks)
	}
}

func TestItemsGainBeforeTheirOwnWordsArrive(t *testing.T) {
	w := newWorld(1200, 6, 0.4)
	questions := question.Questions{named(6, 0)}
	early, third, all := w.words(100), w.words(400), w.words(1200)
	if wrong := w.wrongClasses(w.with(early).fit(t, questions, nil, Options{})); wrong != 1200 {
		t.Errorf("%d guesses were made from too few rows", 1200-wrong)
	}
	partial := w.with(third)
	if wrong := w.wrongClasses(partial.fit(t, questions, nil, Options{})); wrong > 0 {
		t.Errorf("%d classes are wrong", wrong)
	}
	slightly := w.words(450)
	slightly.Arriving = true
	for _, c := range []struct {
		view al.View
		lags bool
	}{{third, false}, {slightly, false}, {w.words(450), true}, {all, true}} {
		if views := []al.View{w.pool.views[0], c.view}; (NewPool(1200, views, partial.pool) != partial.pool) != c.lags {
			t.Errorf("with %d missing, a new pool should be %v", c.view.Missing, c.lags)
		}
	}
}

func TestWithoutTheTextTowerItLearnsAsBefore(t *testing.T) {
	w := newWorld(60, 6, 0.4)
	view := w.words(60)
	view.Sentences = func(context.Context, []string) ([][]float32, error) { return nil, errors.New("not downloaded") }
	w = w.with(view)
	if wrong := w.wrongClasses(w.fit(t, question.Questions{named(6, 0)}, w.examples(6), Options{})); wrong > 0 {
		t.Errorf("%d classes are wrong", wrong)
	}
}

func TestASavedModelKeepsItsNames(t *testing.T) {
	w := newWorld(30, 6, 0.8)
	words := w.words(30)
	w = w.with(words)
	questions := question.Questions{named(6, 0), age}
	items := make([]Item, 30)
	for i := range items {
		items[i].Views = map[string][]float32{"class": w.x.Row(i), "words": words.Row(i)}
	}
	for _, labels := range []int{0, 1, 9} {
		original := w.fit(t, questions, w.examples(labels), Options{PredictOnly: true}).Snapshot().Model()
		data, errEncode := original.Encode()
		decoded, err := Decode(data, questions)
		if err := errors.Join(errEncode, err); err != nil {
			t.Fatal(labels, err)
		}
		want, _ := original.Predict(t.Context(), nil, items)
		if got, err := decoded.Predict(t.Context(), nil, items); err != nil || len(got[0].Guesses) != 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("with %d labels (%v):\n%+v, not\n%+v", labels, err, got[0], want[0])
		}
	}
}

func TestEveryStrategyCopesWithNames(t *testing.T) {
	w := newWorld(40, 6, 0.8)
	w = w.with(w.words(40))
	for _, strategy := range Strategies() {
		m := w.fit(t, question.Questions{named(6, 0)}, nil, Options{Strategy: strategy, Model: Auto})
		if got := len(label(m, 40, w.truth)); got != 40 {
			t.Errorf("%s chose %d of 40", strategy, got)
		}
	}
}

func TestTagsStartFromTheirNames(t *testing.T) {
	w := newWorld(60, 6, 0.2)
	w = w.with(w.words(60))
	tags := named(4, 0)
	tags.Kind = question.Tags
	if err := tags.MergeClass(2, 1); err != nil {
		t.Fatal(err)
	}
	given := func(m *Online, row int) []question.ClassID {
		guess, _ := m.Snapshot().Predict([]int{row})[0].For(tags.ID)
		return guess.Classes()
	}
	m := w.fit(t, question.Questions{tags}, nil, Options{})
	for row, want := range [][]question.ClassID{{1}, nil, {3}, {4}, nil, nil} {
		if got := given(m, row); !slices.Equal(got, want) {
			t.Errorf("row %d has the tags %v, want %v", row, got, want)
		}
	}

	// People mean cluster 5 by the last tag.
	var examples []Example
	for row := range 18 {
		answer := tags.WithTags([][]question.ClassID{{1}, nil, {3}, nil, nil, {4}}[row%6])
		examples = append(examples, Example{Row: row, Verdict: question.Verdict{Answers: question.Answers{answer}}})
	}
	m = w.fit(t, question.Questions{tags}, examples, Options{})
	if belief := m.tasks[0].names.Belief; belief[3] >= belief[2] || len(given(m, 33)) > 0 || !slices.Equal(given(m, 35), []question.ClassID{4}) {
		t.Errorf("the beliefs %v give %v and %v", belief, given(m, 33), given(m, 35))
	}
}
