package model

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/al"
	"labeler/internal/question"
)

// storedQuestions has the classes that a world of up to 6 clusters gives.
func storedQuestions() question.Questions {
	named := species
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		_, _ = named.AddClass(name)
	}
	return question.Questions{named, age, pose}
}

func TestADecodedModelPredictsAsTheOneThatWasEncoded(t *testing.T) {
	questions := storedQuestions()
	rapid.Check(t, func(t *rapid.T) {
		inPool := rapid.IntRange(1, 30).Draw(t, "pool")
		w := newWorld(inPool+5, 6, 0.8)
		examples := w.examples(rapid.IntRange(0, inPool).Draw(t, "labels"))
		for i := range examples {
			switch k := rapid.IntRange(0, 9).Draw(t, "refusal"); {
			case k < len(questions):
				examples[i].Verdict.Answers[k] = question.Answer{Question: questions[k].ID, CantTell: true}
			case k == len(questions):
				examples[i].Verdict = unnameable
			}
		}
		limits := Limits{ExactLabels: rapid.SampledFrom([]int{0, 16}).Draw(t, "exact")}
		online, err := Fit(t.Context(), NewPool(inPool, w.pool.views, nil), questions, examples, Options{PredictOnly: true, Limits: limits})
		if err != nil {
			t.Fatal(err)
		}
		original := online.Snapshot().Model()
		data, err := original.Encode()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := Decode(data, questions)
		if err != nil {
			t.Fatal(err)
		}
		items := w.items(al.Sequence(0, inPool+5))
		want, _ := original.Predict(t.Context(), nil, items)
		if got, err := decoded.Predict(t.Context(), nil, items); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v:\n%+v, not\n%+v", err, got, want)
		}
	})
}

func FuzzDecodeRefusesWhatCannotPredict(f *testing.F) {
	questions := storedQuestions()
	w := newWorld(6, 3, 0.5)
	narrow := al.View{Name: "class", Width: 3, Row: func(i int) []float32 { return w.x.Row(i)[:3] }}
	w.pool = NewPool(6, []al.View{narrow}, nil)
	data, err := w.fit(f, questions, w.examples(3), Options{}).Snapshot().Model().Encode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data, questions)
		if err != nil {
			return
		}
		item := Item{Views: map[string][]float32{}}
		for _, view := range m.Views() {
			item.Views[view.Name] = make([]float32, view.Width)
			item.Views[view.Name][0] = 1
		}
		if _, err := m.Predict(t.Context(), nil, []Item{item}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestItemsOfAKindThatThePoolLacksAreUnfamiliar(t *testing.T) {
	if known, others := flaggedWith(t, 300); known > falseAlarms || others < 0.99 {
		t.Errorf("flagged: %.2f of the known kinds, and %.2f of the others", known, others)
	}
	if known, others := flaggedWith(t, 12); known > 0.2 || others < 0.9 {
		t.Errorf("flagged by a small pool: %.2f of the known kinds, and %.2f of the others", known, others)
	}
}

// flaggedWith returns the shares of new items that are unfamiliar to a pool that has three of six kinds.
func flaggedWith(t *testing.T, poolSize int) (ofKnown, ofOthers float32) {
	w := newWorld(1200, 6, 0.5)
	var known []int
	for row := range 2 * poolSize {
		if row%6 < 3 {
			known = append(known, row)
		}
	}
	view := al.View{Name: "class", Width: w.x.Cols, Row: w.x.Gather(known).Row}
	w.pool = NewPool(len(known), []al.View{view}, nil)
	m := w.fit(t, question.Questions{species}, nil, Options{}).Snapshot().Model()
	predictions, err := m.Predict(t.Context(), nil, w.items(al.Sequence(600, 1200)))
	if err != nil {
		t.Fatal(err)
	}
	var flagged [2]float32
	for i, p := range predictions {
		flagged[i%6/3] += indicator(p.Unfamiliar) / 300
	}
	return flagged[0], flagged[1]
}
