// Package trainer keeps a model in step with labels that come, change and go. It is a state machine
// with no lock, clock or goroutine, which the server and the simulator drive alike:
//
//	t.Learn(questions, changed)          as labels arrive
//	t.Choose(request)                    as the queue wants picks
//	if t.Need(inputs) != NoFit {
//		job := t.Start(inputs, examples, reserved)
//		job.Run(ctx)                     on any goroutine, while Learn and Choose go on
//		t.Finish(job)                    which may ask for job.Run again
//	}
//
// A new label is an update. An undo, a correction, an exclusion, new items, new questions, new
// hyperparameters and a restart all take the other path: fit anew, replay what came meanwhile, and swap.
package trainer

import (
	"slices"

	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// maxUpdate is the most labels that are taken in by an update; a fit is quicker for more.
const maxUpdate = 256

// Trainer owns the model that is being taught. One goroutine at a time may use it.
type Trainer struct {
	options model.Options
	// online is nil until the first fit ends.
	online *model.Online
	// reserve is the one that online was fitted with.
	reserve Reserve
	// outdated says that online and the labels differ by more than an update can mend.
	outdated bool
	// running is nil unless a job has been started and not finished.
	running *Job
	// meanwhile holds the latest example of each row that changed since the running job last heard.
	meanwhile backlog
}

// New returns a trainer that has no model yet. It sets the options' Reserved and Previous itself.
func New(options model.Options) *Trainer { return &Trainer{options: options} }

// Snapshot returns the model as it is now, or nil before the first fit.
func (t *Trainer) Snapshot() *model.Snapshot {
	if t.online == nil {
		return nil
	}
	return t.online.Snapshot()
}

// Learn takes the questions as they now are, and all that is now said of some rows: nothing, if a
// label was withdrawn. It returns for how many rows the model was updated.
func (t *Trainer) Learn(questions question.Questions, changed []model.Example) (learnt int) {
	if t.running != nil {
		t.meanwhile.add(changed)
	}
	if t.online == nil {
		return 0
	}
	learnt, inLine := update(t.online, changed, maxUpdate)
	if !inLine || !sameShape(t.online.Questions(), questions) {
		t.outdated = true
	}
	return learnt
}

// update is Online.Observe for up to limit examples.
func update(online *model.Online, examples []model.Example, limit int) (learnt int, inLine bool) {
	if len(examples) > limit {
		return 0, false
	}
	return online.Observe(examples...)
}

// Choose answers the queue's request with the best rows, which are none before the first fit.
func (t *Trainer) Choose(request queue.Request) []int {
	if t.online == nil || request.Count == 0 {
		return nil
	}
	rows := t.online.Pool().Len()
	held := slices.DeleteFunc(slices.Clone(request.Held), func(row int) bool { return row >= rows })
	return t.online.Choose(request.Count, held, func(q question.QuestionID, row int) bool {
		return request.Selectable[row] && t.online.Lacks(row, q)
	})
}

// sameShape reports whether a model fitted for one set of questions serves another.
func sameShape(a, b question.Questions) bool { return slices.EqualFunc(a, b, model.Serves) }
