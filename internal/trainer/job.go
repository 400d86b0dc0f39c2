package trainer

import (
	"context"

	"labeler/internal/model"
)

// A new model that is behind by leastCatchUp labels catches up as part of its job, so
// that a team is not kept from its picks. It does so a few times at most.
const (
	leastCatchUp = 32
	mostCatchUp  = 2048
	maxCatchUps  = 3
)

// Job is the slow part of replacing the model. It shares nothing that the Trainer changes.
type Job struct {
	inputs  Inputs
	options model.Options
	// examples are what the next Run learns.
	examples []model.Example
	catchUps int

	online   *model.Online
	outdated bool
	err      error
}

// Start returns the job that fits a model to all the examples. The reserved rows are never chosen.
func (t *Trainer) Start(in Inputs, examples []model.Example, reserved []int) *Job {
	isReserved := make([]bool, in.Rows)
	for _, row := range reserved {
		isReserved[row] = true
	}
	options := t.options
	options.Reserved = func(row int) bool { return isReserved[row] }
	options.Previous = t.Snapshot()
	t.running = &Job{inputs: in, options: options, examples: examples}
	t.meanwhile = backlog{}
	return t.running
}

// Run fits the model or, when Finish has handed the job back, catches it up.
func (j *Job) Run(ctx context.Context) {
	if j.online != nil {
		j.catchUp(mostCatchUp)
		return
	}
	previous := j.inputs.Pool
	if previous == nil && j.options.Previous != nil {
		previous = j.options.Previous.Pool()
	}
	pool := model.NewPool(j.inputs.Rows, j.inputs.Views, previous)
	j.online, j.err = model.Fit(ctx, pool, j.inputs.Questions, j.examples, j.options)
}

func (j *Job) catchUp(limit int) {
	if _, inLine := update(j.online, j.examples, limit); !inLine {
		j.outdated = true
	}
}

// Finish takes a job that has run, and swaps its model in. If that is still far behind the
// labels, it reports false: run the job and finish it again. After a failure the old model stays.
func (t *Trainer) Finish(j *Job) (done bool, err error) {
	j.examples = t.meanwhile.examples
	t.meanwhile = backlog{}
	if j.err != nil {
		t.running = nil
		t.outdated = true
		return true, j.err
	}
	if len(j.examples) >= leastCatchUp && j.catchUps < maxCatchUps {
		j.catchUps++
		return false, nil
	}
	j.catchUp(maxUpdate)
	t.running = nil
	t.online = j.online
	t.reserve = j.inputs.Reserve
	t.outdated = j.outdated
	return true, nil
}

// backlog keeps the latest example of each row, in the order in which the rows first came.
type backlog struct {
	examples []model.Example
	position map[int]int
}

func (b *backlog) add(examples []model.Example) {
	if b.position == nil {
		b.position = map[int]int{}
	}
	for _, e := range examples {
		if at, known := b.position[e.Row]; known {
			b.examples[at] = e
			continue
		}
		b.position[e.Row] = len(b.examples)
		b.examples = append(b.examples, e)
	}
}
