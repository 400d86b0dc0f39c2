package model

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

func TestQuestionsThatShareOneLearnerChooseAsWithTheirOwn(t *testing.T) {
	w := newWorld(200, 6, 1)
	questions := question.Questions{species, age}
	shared := w.fit(t, questions, nil, Options{Strategy: "emoc", Limits: Limits{OneLearner: true}})
	var examples []Example
	for turn := range 4 * stint {
		own := w.fit(t, questions[turn/stint%2:][:1], examples, plain)
		unlabelled := func(_ question.QuestionID, row int) bool { return shared.Lacks(row, species.ID) }
		got := shared.Choose(1, nil, unlabelled)
		if want := own.Choose(1, nil, unlabelled); got[0] != want[0] {
			t.Fatalf("pick %d is %d, not %d", turn, got[0], want[0])
		}
		if shared.learners[0].Learner != nil && shared.learners[1].Learner != nil {
			t.Fatal("both questions have a learner")
		}
		examples = append(examples, w.truth(got[0]))
		shared.Observe(examples[turn])
	}
}

func TestTheCandidatesOfAllLearnersStayWithinABound(t *testing.T) {
	for _, rows := range []int{100, 3000, 20_000, 1_000_000} {
		for tasks := 1; tasks <= question.MaxQuestions; tasks++ {
			limits := Limits{}.withDefaults(rows, tasks)
			candidates := min(rows, limits.WorkingSet)
			if !limits.OneLearner {
				candidates *= tasks
			}
			if candidates > sharedCandidates {
				t.Fatalf("%d tasks on %d rows track %d candidates", tasks, rows, candidates)
			}
		}
	}
}

func TestCodesGiveTheAnswersOfAnOutputForEachClass(t *testing.T) {
	const classes = mostPlainClasses + 50
	w := newWorld(classes+100, classes, 0.3)
	q := species
	for i := range classes {
		q.Classes = append(q.Classes, question.Class{ID: question.ClassID(i + 1), Name: fmt.Sprint(i)})
	}
	examples := w.examples(classes)
	examples[0].Verdict = unnameable
	fit := func(strategy string) *Snapshot {
		return w.fit(t, question.Questions{q}, examples, Options{Strategy: strategy, Model: "rbf", PredictOnly: true}).Snapshot()
	}
	coded := fit(Auto)
	if outputs := len(coded.model.tasks[0].moments); outputs != al.FirstAnswer+codeLength {
		t.Fatalf("there are %d outputs", outputs)
	}
	rows := al.Sequence(classes+1, classes+100)
	want := fit("emoc").Predict(rows)
	for i, p := range coded.Predict(rows) {
		if got := p.Guesses[0]; got.Class != want[i].Guesses[0].Class || math.Abs(got.Confidence-want[i].Guesses[0].Confidence) > 0.15 {
			t.Errorf("row %d is %+v, not %+v", rows[i], got, want[i].Guesses[0])
		}
	}

	data, err := coded.Model().Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(data, question.Questions{q})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(w.predict(t, decoded, rows), w.predict(t, coded.Model(), rows)) {
		t.Error("the decoded model predicts otherwise")
	}
}
