package main

import (
	"context"

	"labeler/internal/al"
	"labeler/internal/model"
	"labeler/internal/question"
)

// project drives the models as the server does.
type project struct {
	*job
	pool     *model.Pool
	models   *model.Online
	snapshot *model.Snapshot
	examples []model.Example
	labelled []bool
	held     []int
}

func (j *job) open(ctx context.Context) (*project, error) {
	view := al.View{Name: "class", Width: j.Width, Row: j.features().Row}
	p := &project{job: j, pool: model.NewPool(j.table.Rows, []al.View{view}, nil), labelled: make([]bool, j.table.Rows)}
	p.answer(al.Sequence(0, j.Initial))
	return p, p.rebuild(ctx)
}

func (p *project) answer(rows []int) []model.Example {
	for _, row := range rows {
		p.examples, p.labelled[row] = append(p.examples, p.example(row)), true
	}
	return p.examples[len(p.examples)-len(rows):]
}

func (p *project) rebuild(ctx context.Context) error {
	options := p.Options
	options.Previous = p.snapshot
	options.Reserved = func(row int) bool { return row >= p.table.Rows-p.Test }
	models, err := model.Fit(ctx, p.pool, p.questions(), p.examples, options)
	if err != nil {
		return err
	}
	p.models, p.snapshot = models, models.Snapshot()
	return nil
}

// hold chooses images until n are held.
func (p *project) hold(n int) {
	p.held = append(p.held, p.models.Choose(n-len(p.held), p.held, func(_ question.QuestionID, row int) bool { return !p.labelled[row] })...)
}

// step labels the Batch images held longest, and chooses as many more.
func (p *project) step() {
	n := len(p.held)
	p.models.Observe(p.answer(p.held[:p.Batch])...)
	p.held = p.held[p.Batch:]
	p.hold(n)
	p.snapshot = p.models.Snapshot()
}

// errorRate is the share of rows whose predicted answer is not the true one.
func (p *project) errorRate(rows []int) float64 {
	wrong := 0
	for i, prediction := range p.snapshot.Predict(rows) {
		if !prediction.Guesses[0].Equal(p.example(rows[i]).Verdict.Answers[0]) {
			wrong++
		}
	}
	return float64(wrong) / float64(len(rows))
}
