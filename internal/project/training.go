package project

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/cores"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/trainer"
)

// training drives the trainer for a running project: it gives it a goroutine, a clock and the ledger's labels.
type training struct {
	*inbox
	state    *state
	points   *pointSuggester
	watchers *watchers
	now      func() time.Time
	latest   atomic.Pointer[Model]
	standIn  *standIn
	ahead    guessesAhead

	// Only run's goroutine touches what follows.
	trainer    *trainer.Trainer
	lastFit    lastFit
	fits       int
	background sync.WaitGroup
	// ran delivers a job that has run.
	ran chan *trainer.Job
}

func newTraining(s *state, points *pointSuggester, w *watchers, standIn *standIn, options model.Options, now func() time.Time) *training {
	t := &training{
		inbox:    newInbox(),
		state:    s,
		points:   points,
		watchers: w,
		standIn:  standIn,
		now:      now,
		trainer:  trainer.New(options),
		ran:      make(chan *trainer.Job, 1),
	}
	t.latest.Store(&Model{})
	return t
}

func (t *training) run(ctx context.Context) {
	cores.Lower(cores.Choosing)
	defer t.background.Wait()
	for ctx.Err() == nil {
		t.step(ctx)
		t.awaitWork(ctx)
	}
}

func (t *training) awaitWork(ctx context.Context) {
	// Labels and fits that were put off wait no longer than this.
	due := time.After(pollInterval)
	for {
		select {
		case <-ctx.Done():
		case <-due:
		case job := <-t.ran:
			t.finishFit(ctx, job)
		case <-t.wake:
			if t.canWait() || t.awaitsFit() {
				continue
			}
		}
		return
	}
}

// canWait reports whether the labels so far may be left to gather into a batch. Any goroutine may ask.
func (t *training) canWait() bool {
	changed, waiting := t.pending()
	t.state.mu.RLock()
	defer t.state.mu.RUnlock()
	return waiting == 0 && t.state.queue.CanWait(changed)
}

// awaitsFit reports whether no pick can be made until the running fit ends.
func (t *training) awaitsFit() bool {
	t.state.mu.RLock()
	defer t.state.mu.RUnlock()
	return t.trainer.Fitting() && !t.trainer.CanChoose(t.state.inputs())
}

// step learns what is new, chooses ahead, and starts a fit if one is due.
func (t *training) step(ctx context.Context) {
	work := t.take()
	t.state.mu.RLock()
	questions := t.state.ledger.Questions()
	examples := t.state.trainingExamples(work.changed)
	t.state.mu.RUnlock()

	learnt := t.trainer.Learn(questions, examples)
	if learnt > 0 {
		t.publish()
	}
	t.chooseAhead(learnt, work.waiting)
	t.finish(work, t.considerFit(ctx))
}

// publish lets readers see the trainer's model.
func (t *training) publish() {
	t.state.mu.RLock()
	features := t.state.features
	t.state.mu.RUnlock()
	t.latest.Store(&Model{snapshot: t.trainer.Snapshot(), fit: t.fits, features: features, landmarks: t.points.fitter})
	t.watchers.notify()
}

func (t *training) chooseAhead(learnt, waiting int) {
	var request queue.Request
	cores.Urgently(func() { request = t.request(learnt, waiting) })
	if request.Count == 0 {
		return
	}
	rows := t.trainer.Choose(request)
	s := t.state
	s.mu.Lock()
	s.queue.Offer(request, rows)
	people := s.queue.People()
	picks := make([]question.ImageID, len(rows))
	for i, row := range rows {
		picks[i] = s.features.Image(row)
		t.points.expect(picks[i])
	}
	s.mu.Unlock()
	t.ahead.add(t.latest.Load(), picks, people)
}

// request asks the queue for the picks that it wants.
func (t *training) request(learnt, waiting int) queue.Request {
	s := t.state
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.Learnt(learnt)
	request := s.queue.Request(t.now(), waiting)
	if !t.trainer.CanChoose(s.inputs()) {
		// Stale picks are dropped, and the next model makes new ones.
		request.Count = 0
		s.queue.Offer(request, nil)
	}
	return request
}

// considerFit starts a fit if it is time to, and reports whether none is running or called for.
func (t *training) considerFit(ctx context.Context) (settled bool) {
	s := t.state
	s.mu.RLock()
	defer s.mu.RUnlock()
	inputs := s.inputs()
	need := t.trainer.Need(inputs)
	if t.lastFit.allows(need, time.Now()) {
		t.lastFit.started = time.Now()
		t.runJob(ctx, t.trainer.Start(inputs, examplesOf(s.ledger, s.features, trainingVerdict), s.queue.ReservedRows()))
	}
	return need == trainer.NoFit && !t.trainer.Fitting()
}

func (t *training) runJob(ctx context.Context, job *trainer.Job) {
	t.background.Go(func() {
		cores.Lower(cores.Fitting)
		job.Run(ctx)
		t.ran <- job
	})
}

func (t *training) finishFit(ctx context.Context, job *trainer.Job) {
	done, err := t.trainer.Finish(job)
	if !done {
		t.runJob(ctx, job)
		return
	}
	defer t.standIn.retire()
	t.fits++
	t.lastFit.ended = time.Now()
	t.lastFit.failed = err != nil
	if err != nil {
		if ctx.Err() == nil {
			slog.Error("fitting the model; it is tried again shortly", "error", err)
		}
		return
	}
	t.publish()
	t.state.mu.Lock()
	defer t.state.mu.Unlock()
	// Picks made by the old model are as stale as can be.
	t.state.queue.Learnt(t.state.queue.Leased(t.now()) + 1)
}

// Model returns the latest snapshot of the selecting model. It is never nil.
func (p *Project) Model() *Model { return p.training.latest.Load() }

// AwaitModel waits until the selecting model reflects every label and image so far.
func (p *Project) AwaitModel(ctx context.Context) error {
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	changes := p.Watch(watching)
	for !p.training.awaitStep(ctx, 0) && ctx.Err() == nil {
		select {
		case <-changes:
		case <-time.After(pollInterval):
		}
	}
	return ctx.Err()
}
