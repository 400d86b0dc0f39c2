package model

import (
	"math"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

func TestAScopeChangesNothingWithinIt(t *testing.T) {
	w := newWorld(costlySpreads+100, 6, 1.5)
	rows := al.Sequence(costlySpreads, costlySpreads+100)
	for _, unnameable := range []int{0, 200} {
		examples := w.examples(costlySpreads)
		for i := range unnameable {
			examples[5*i].Verdict = question.Verdict{Unnameable: true}
		}
		snapshot := w.fit(t, question.Questions{species, age}, examples, Options{Model: "rbf", PredictOnly: true}).Snapshot()
		whole := snapshot.Predict(rows)
		for _, q := range []question.QuestionID{species.ID, age.ID} {
			for _, spreads := range []bool{false, true} {
				for i, part := range snapshot.Within(Scope{[]question.QuestionID{q}, spreads}).Predict(rows) {
					got, _ := part.For(q)
					want, _ := whole[i].For(q)
					if !spreads {
						want.SD = 0
					}
					same := got.Class == want.Class && got.Confidence == want.Confidence && got.SD == want.SD && math.Abs(got.Value-want.Value) < 0.05
					if !same || math.Abs(part.UnnameableChance-whole[i].UnnameableChance) > 1e-3 {
						t.Fatalf("question %d, spreads %v: got %+v, want %+v", q, spreads, part, whole[i])
					}
					if unnameable == 0 && len(part.Guesses) != 1 {
						t.Fatalf("question %d: the other was predicted too", q)
					}
				}
			}
		}
	}
}
