package main

import (
	"context"
	"runtime"
	"time"

	"labeler/internal/al"
)

// steps times updating and selecting, and lists the rows chosen.
func (j *job) steps(ctx context.Context) (any, error) {
	p, err := j.open(ctx)
	if err != nil {
		return nil, err
	}
	p.hold(1)
	runtime.GC()
	picks, start := []int{p.held[0]}, time.Now()
	for range j.Labels {
		p.step()
		picks = append(picks, p.held[0])
	}
	seconds := time.Since(start).Seconds() / float64(j.Labels)
	reference := al.Sample(j.table.Rows, j.Options.ReferenceSize, j.Options.Seed)
	return map[string]any{"seconds": seconds, "picks": picks, "reference": reference}, nil
}

// team times a start, labelling by many annotators, a rebuild beside the running models, and predictions.
func (j *job) team(ctx context.Context) (any, error) {
	result, start := map[string]float64{}, time.Now()
	lap := func(name string, units int) {
		result[name], start = time.Since(start).Seconds()/float64(units), time.Now()
	}
	p, err := j.open(ctx)
	if err != nil {
		return nil, err
	}
	lap("start", 1)
	p.hold(j.Held)
	lap("first", 1)
	for range j.Labels / j.Batch {
		p.step()
	}
	lap("label", j.Labels)
	running := p.models
	if err := p.rebuild(ctx); err != nil {
		return nil, err
	}
	runtime.KeepAlive(running)
	lap("rebuild", 1)
	rows := al.Sequence(max(j.table.Rows-4096, len(p.examples)), j.table.Rows)
	result["error"] = p.errorRate(rows)
	lap("predict", len(rows))
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	result["bytes"] = float64(memory.Sys)
	return result, nil
}

// curve gives the error rate on the test rows after every Batch labels.
func (j *job) curve(ctx context.Context) (any, error) {
	p, err := j.open(ctx)
	if err != nil {
		return nil, err
	}
	var errors []float64
	test := al.Sequence(j.table.Rows-j.Test, j.table.Rows)
	for range j.Labels / j.Batch {
		p.hold(j.Batch)
		p.models.Observe(p.answer(p.held)...)
		p.held, p.snapshot = nil, p.models.Snapshot()
		if p.models.Stale() {
			if err := p.rebuild(ctx); err != nil {
				return nil, err
			}
		}
		errors = append(errors, p.errorRate(test))
	}
	return errors, nil
}

// scores gives every row's EMOC for a slider, on the features as they are.
func (j *job) scores(context.Context) (any, error) {
	y := al.NewMatrix(j.Initial, al.FirstAnswer+1)
	for row := range y.Rows {
		y.Row(row)[al.Ones], y.Row(row)[al.FirstAnswer] = 1, j.table.At(row, j.Width)
	}
	x := j.features()
	learner := al.NewLearner(al.NewModel(al.NewExact(al.RBF{Gamma: 1}, 0.1)), x, al.Plan{Strategy: al.NewEMOC(al.Goal{Power: j.Options.Power})})
	for row := range y.Rows {
		learner.Observe([]int{row}, x.Slice(row, row+1), y.Slice(row, row+1))
	}
	scores := make([]float32, x.Rows)
	for row := range scores {
		learner.Choose(1, nil, func(other int) bool { return other == row })
		scores[row] = learner.Scores()[row]
	}
	return scores, nil
}
