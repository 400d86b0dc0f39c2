package trainer

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/al"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// plain has fixed hyperparameters, so that updates can be compared with fits.
var plain = model.Options{Strategy: "emoc"}

func newInputs(rows int) Inputs {
	random := rand.New(rand.NewPCG(1, 2))
	x := al.NewMatrix(rows, 8)
	for i := range x.Data {
		x.Data[i] = float32(random.NormFloat64())
	}
	return Inputs{
		Rows:      rows,
		Views:     []al.View{{Name: "class", Width: x.Cols, Row: x.Row}},
		Questions: question.Questions{{ID: 1, Name: "age", Kind: question.Slider, Max: 100}},
	}
}

func aged(row int, age float64) model.Example {
	return model.Example{Row: row, Verdict: question.Verdict{Answers: question.Answers{{Question: 1, Value: age}}}}
}

func fit(ctx context.Context, t *Trainer, in Inputs, examples []model.Example) error {
	job := t.Start(in, examples, nil)
	job.Run(ctx)
	_, err := t.Finish(job)
	return err
}

func TestInAnyOrderOfEventsItEndsAsAFreshFitDoes(t *testing.T) {
	in := newInputs(40)
	rapid.Check(t, func(t *rapid.T) {
		ctx := t.Context()
		trainer := New(plain)
		labels := map[int]model.Example{}
		var job *Job
		advance := func(*rapid.T) {
			if job != nil {
				job.Run(ctx)
				if done, err := trainer.Finish(job); done || err != nil {
					job = nil
				}
			} else if trainer.Need(in) != NoFit {
				job = trainer.Start(in, slices.Collect(maps.Values(labels)), nil)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"advance": advance,
			"label": func(t *rapid.T) {
				e := aged(rapid.IntRange(0, in.Rows-1).Draw(t, "row"), float64(rapid.IntRange(0, 100).Draw(t, "age")))
				labels[e.Row] = e
				trainer.Learn(in.Questions, []model.Example{e})
			},
			"withdraw": func(t *rapid.T) {
				row := rapid.IntRange(0, in.Rows-1).Draw(t, "row")
				delete(labels, row)
				trainer.Learn(in.Questions, []model.Example{{Row: row}})
			},
		})
		for job != nil || trainer.Need(in) != NoFit {
			advance(t)
		}
		fresh := New(plain)
		if err := fit(ctx, fresh, in, slices.Collect(maps.Values(labels))); err != nil {
			t.Fatal(err)
		}
		rows := al.Sequence(0, in.Rows)
		want := fresh.Snapshot().Predict(rows)
		for row, p := range trainer.Snapshot().Predict(rows) {
			if !slices.EqualFunc(p.Guesses, want[row].Guesses, func(a, b question.Guess) bool { return math.Abs(a.Value-b.Value) < 0.05 }) {
				t.Fatalf("row %d is %+v, not %+v", row, p.Guesses, want[row].Guesses)
			}
		}
	})
}

func TestAModelThatIsFarBehindCatchesUpBeforeItIsSwappedIn(t *testing.T) {
	const behind = maxUpdate + 10
	in := newInputs(behind + 1)
	trainer := New(plain)
	job := trainer.Start(in, nil, nil)
	for row := range behind {
		trainer.Learn(in.Questions, []model.Example{aged(row, 5)})
	}
	job.Run(t.Context())
	if done, _ := trainer.Finish(job); done || trainer.Snapshot() != nil {
		t.Fatal("a model that was far behind was swapped in")
	}
	trainer.Learn(in.Questions, []model.Example{aged(behind, 5)})
	job.Run(t.Context())
	if done, _ := trainer.Finish(job); !done || trainer.Snapshot().Learnt() != behind+1 || trainer.Need(in) != NoFit {
		t.Errorf("done: %v; the need is %d", done, trainer.Need(in))
	}
}

func TestTheNeedForAFitFollowsWhatChanged(t *testing.T) {
	all := newInputs(100)
	first := all
	first.Rows = 40
	for name, c := range map[string]struct {
		change func(*Inputs)
		want   Need
	}{
		"nothing":                  {func(*Inputs) {}, NoFit},
		"a few rows of many":       {func(in *Inputs) { in.Rows, in.Growing = 42, true }, FitLater},
		"the last few rows":        {func(in *Inputs) { in.Rows = 42 }, FitSoon},
		"many rows of more":        {func(in *Inputs) { in.Rows, in.Growing = 100, true }, FitSoon},
		"most of the rows":         {func(in *Inputs) { in.Rows = 100 }, FitNow},
		"the reserve":              {func(in *Inputs) { in.Reserve.released = 0.1 }, FitSoon},
		"a view":                   {func(in *Inputs) { in.Views = append(in.Views[:1:1], al.View{Name: "more"}) }, FitSoon},
		"the range of a question":  {func(in *Inputs) { in.Questions[0].Max = 200 }, FitNow},
		"the name of the question": {func(in *Inputs) { in.Questions[0].Name = "years" }, NoFit},
	} {
		trainer := New(plain)
		if err := fit(t.Context(), trainer, first, []model.Example{aged(0, 5)}); err != nil {
			t.Fatal(err)
		}
		in := first
		in.Questions = in.Questions.Clone()
		c.change(&in)
		trainer.Learn(in.Questions, nil)
		if got := trainer.Need(in); got != c.want {
			t.Errorf("after a change of %s the need is %d, not %d", name, got, c.want)
		}
	}
}

func TestAFailedFitLeavesTheOldModelChoosing(t *testing.T) {
	in := newInputs(10)
	trainer := New(plain)
	if err := fit(t.Context(), trainer, in, []model.Example{aged(0, 5)}); err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := fit(cancelled, trainer, in, nil); err == nil || trainer.Need(in) != FitNow {
		t.Errorf("the error is %v, and the need %d", err, trainer.Need(in))
	}
	picks := trainer.Choose(queue.Request{Count: 20, Held: []int{1, 50}, Selectable: slices.Repeat([]bool{true}, 60)})
	if slices.Sort(picks); !slices.Equal(picks, al.Sequence(2, 10)) {
		t.Errorf("it picked %v", picks)
	}
}
