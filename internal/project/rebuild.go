package project

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"labeler/internal/cores"
	"labeler/internal/question"
	"labeler/internal/queue"
)

const (
	// restFactor keeps rebuilds that can wait to a quarter of one core.
	restFactor = 3
	// A pool that grows slowly is rebuilt this often; one that has grown by a quarter, at once.
	growthInterval = 20 * time.Second
	retryInterval  = 5 * time.Second
	// New models that are behind by this many labels catch up in the background, a few times at most.
	leastCatchUp, mostCatchUp, maxCatchUps = 32, 2048, 3
)

// rebuilder is the state of the one rebuild path. An undo, a correction, an
// exclusion, new images, new hyperparameters and a restart all take it: refit
// in the background, replay the labels that came meanwhile, and swap.
type rebuilder struct {
	background sync.WaitGroup
	// rebuilt delivers the new models, or nil after a failure.
	rebuilt chan *fitted
	running bool
	// meanwhile lists the rows whose labels changed while the rebuild ran.
	meanwhile []int
	catchUps  int
	// reserve is as it was when the rebuild started.
	reserve        [2]float64
	started, ended time.Time
	failed         bool
	unpublished    bool
}

// reserveOf changes whenever reserved rows go to selection.
func reserveOf(q *queue.Queue) [2]float64 { return [2]float64{q.Threshold(), q.Released()} }

func (t *trainer) considerRebuild(ctx context.Context, questions question.Questions) {
	p := t.project
	p.mu.Lock()
	defer p.mu.Unlock()
	rows := p.features.Len()
	if t.running || rows == 0 || len(questions) == 0 {
		p.settled = !t.running
		return
	}
	rest := time.Since(t.ended)
	needed := t.fitted == nil || t.outdated || t.failed || t.outgrown()
	wanted := needed || rows > t.rows || reserveOf(p.queue) != t.reserve || t.models.Stale()
	p.settled = !wanted
	switch {
	case !wanted, t.failed && rest < retryInterval:
	case needed:
		t.startRebuild(ctx)
	case rest < restFactor*t.ended.Sub(t.started):
	case !p.progress.Busy || 4*rows >= 5*t.rows || rest > growthInterval || t.models.Stale():
		t.startRebuild(ctx)
	}
}

// outgrown reports whether all images are in, and the models know less than half. It needs the project's lock.
func (t *trainer) outgrown() bool {
	return !t.project.progress.Busy && t.project.features.Len() > 2*t.rows
}

// startRebuild needs the project's lock.
func (t *trainer) startRebuild(ctx context.Context) {
	p := t.project
	t.running, t.catchUps, t.meanwhile, t.started, t.reserve = true, 0, nil, time.Now(), reserveOf(p.queue)
	reserved := make([]bool, p.features.Len())
	for _, row := range p.queue.ReservedRows() {
		reserved[row] = true
	}
	options := p.options.Learn
	options.Reserved = func(row int) bool { return reserved[row] }
	job := newFitJob(p.placer, p.features, p.ledger, trainingVerdict, options, p.Model())
	t.background.Go(func() {
		cores.Lower(cores.Fitting)
		fitted, err := job.run(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Error("fitting the model; images are picked at random until it succeeds", "error", err)
		}
		t.rebuilt <- fitted
	})
}

// receive swaps new models in, unless replaying the labels that came meanwhile would keep a team from its picks.
func (t *trainer) receive(fitted *fitted) {
	if fitted == nil || len(t.meanwhile) < leastCatchUp || t.catchUps == maxCatchUps {
		t.swap(fitted)
		return
	}
	p := t.project
	p.mu.RLock()
	examples := p.examplesAt(t.meanwhile)
	p.mu.RUnlock()
	t.meanwhile, t.catchUps = nil, t.catchUps+1
	t.background.Go(func() {
		cores.Lower(cores.Fitting)
		fitted.teach(examples, mostCatchUp)
		t.rebuilt <- fitted
	})
}

func (t *trainer) swap(fitted *fitted) {
	t.running, t.ended, t.failed = false, time.Now(), fitted == nil
	if t.failed {
		return
	}
	t.fitted, t.unpublished = fitted, true
	p := t.project
	p.mu.Lock()
	defer p.mu.Unlock()
	p.untaught = append(p.untaught, t.meanwhile...)
	// Picks made by the old models are as stale as can be.
	p.queue.Learnt(p.queue.Leased(p.Now()) + 1)
}
