package project

import (
	"context"
	"slices"
	"time"

	"labeler/internal/cores"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
)

// maxReplay is the most labels that are taken in one by one; a refit is quicker for more.
const maxReplay = 256

// trainer keeps the selecting models in step with the ledger. Only its goroutine touches them.
type trainer struct {
	project *Project
	// fitted is nil until the first rebuild ends.
	*fitted
	rebuilder
}

func (t *trainer) run(ctx context.Context) {
	cores.Lower(cores.Choosing)
	defer t.background.Wait()
	t.rebuilt = make(chan *fitted, 1)
	for ctx.Err() == nil {
		t.step(ctx)
		t.awaitWork(ctx)
	}
}

func (t *trainer) awaitWork(ctx context.Context) {
	// Labels and rebuilds that were put off wait no longer than this.
	due := time.After(pollInterval)
	for {
		select {
		case <-ctx.Done():
		case <-due:
		case fitted := <-t.rebuilt:
			t.receive(fitted)
		case <-t.project.wake:
			if t.project.modelCanWait() || t.awaitsModels() {
				continue
			}
		}
		return
	}
}

// awaitsModels reports whether no pick can be made until the running rebuild ends.
func (t *trainer) awaitsModels() bool {
	t.project.mu.RLock()
	defer t.project.mu.RUnlock()
	return t.running && (t.fitted == nil || t.outgrown())
}

func (p *Project) modelCanWait() bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.waiting == 0 && p.queue.CanWait(len(p.untaught))
}

// step learns what is new, chooses ahead, and starts a rebuild if one is due.
func (t *trainer) step(ctx context.Context) {
	p := t.project
	p.mu.Lock()
	round, rows, waiting, questions := p.round, p.untaught, p.waiting, p.ledger.Questions()
	p.round, p.untaught, p.waiting = make(chan struct{}), nil, 0
	examples := p.examplesAt(rows)
	p.mu.Unlock()
	defer close(round)

	if t.running {
		t.meanwhile = append(t.meanwhile, rows...)
	}
	if t.fitted != nil {
		t.outdated = t.outdated || !sameShape(t.questions, questions)
		learnt := t.teach(examples, maxReplay)
		if learnt > 0 || t.unpublished {
			t.unpublished = false
			p.model.Store(t.snapshot())
			p.watchers.notify()
		}
		t.chooseAhead(learnt, waiting)
	}
	t.considerRebuild(ctx, questions)
}

// examplesAt needs the project's lock.
func (p *Project) examplesAt(rows []int) []model.Example {
	examples := make([]model.Example, len(rows))
	for i, row := range rows {
		examples[i] = model.Example{Row: row, Verdict: trainingVerdict(p.ledger.Consensus(p.features.Image(row)))}
	}
	return examples
}

// trainingVerdict is what the selecting model may know of an image.
func trainingVerdict(c ledger.Consensus) question.Verdict {
	if c.Purpose != question.Training {
		return question.Verdict{}
	}
	return c.Verdict
}

func (t *trainer) chooseAhead(learnt, waiting int) {
	p := t.project
	p.mu.Lock()
	p.queue.Learnt(learnt)
	request := p.queue.Request(p.Now(), waiting)
	if t.outgrown() {
		// The next models are moments away, and these would only use up the few images that they know.
		request.Count = 0
		p.queue.Offer(request, nil)
	}
	p.mu.Unlock()
	if request.Count == 0 {
		return
	}
	held := slices.DeleteFunc(request.Held, func(row int) bool { return row >= t.rows })
	rows := t.models.Choose(request.Count, held, func(q question.QuestionID, row int) bool {
		return request.Selectable[row] && (!t.answered[row] || !t.taught[row].Covers(q))
	})
	p.mu.Lock()
	p.queue.Offer(request, rows)
	p.mu.Unlock()
	for _, row := range rows {
		p.placer.expect(t.features.Image(row))
	}
}

// sameShape reports whether models fitted for one set of questions serve another.
// Names, instructions and new classes do not matter to them.
func sameShape(a, b question.Questions) bool {
	return slices.EqualFunc(a, b, func(a, b question.Question) bool {
		return a.ID == b.ID && a.Kind == b.Kind && a.Min == b.Min && a.Max == b.Max && len(a.Points) == len(b.Points)
	})
}

// AwaitModel waits until the selecting model reflects every label and image so far.
func (p *Project) AwaitModel(ctx context.Context) error {
	changed, cancel := context.WithCancel(ctx)
	defer cancel()
	for changes := p.Watch(changed); ; {
		p.awaitRound(ctx, 0)
		p.mu.RLock()
		settled := p.settled
		p.mu.RUnlock()
		if settled || ctx.Err() != nil {
			return ctx.Err()
		}
		select {
		case <-changes:
		case <-time.After(pollInterval):
		}
	}
}
