package labeling

import (
	"context"
	"slices"
	"time"

	"labeler/internal/learn"
	"labeler/internal/ledger"
	"labeler/internal/schema"
)

// maxReplay is the most labels that are taken in one by one; a refit is quicker for more.
const maxReplay = 256

// trainer keeps the selecting models in step with the ledger. Only its goroutine touches them.
type trainer struct {
	project *Project
	// fitted is nil until the first rebuild ends.
	*fitted
	// outdated says that the models hold something that the ledger no longer does.
	outdated bool
	rebuilder
}

func (t *trainer) run(ctx context.Context) {
	defer t.background.Wait()
	t.rebuilt = make(chan *fitted, 1)
	// The tick starts rebuilds that were put off.
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		t.step(ctx)
		select {
		case <-ctx.Done():
			return
		case fitted := <-t.rebuilt:
			t.swap(fitted)
		case <-t.project.wake:
		case <-tick.C:
		}
	}
}

// step learns what is new, chooses ahead, and starts a rebuild if one is due.
func (t *trainer) step(ctx context.Context) {
	p := t.project
	p.mu.Lock()
	round, rows, waiting, questions := p.round, p.untaught, p.waiting, p.ledger.Questions()
	p.round, p.untaught, p.waiting = make(chan struct{}), nil, 0
	examples := make([]learn.Example, len(rows))
	for i, row := range rows {
		examples[i] = learn.Example{Row: row, Verdict: trainingVerdict(p.ledger.Consensus(p.features.Image(row)))}
	}
	p.mu.Unlock()
	defer close(round)

	if t.running {
		t.meanwhile = append(t.meanwhile, rows...)
	}
	if t.fitted != nil {
		t.outdated = t.outdated || !sameShape(t.questions, questions)
		learnt := t.teach(examples)
		if learnt > 0 || t.unpublished {
			t.unpublished = false
			p.model.Store(t.snapshot())
			p.watchers.notify()
		}
		t.chooseAhead(learnt, waiting)
	}
	t.considerRebuild(ctx, questions)
}

// trainingVerdict is what the selecting model may know of an image.
func trainingVerdict(c ledger.Consensus) schema.Verdict {
	if c.Purpose != schema.Training {
		return schema.Verdict{}
	}
	return c.Verdict
}

// teach gives the models the answers that are new to them, and returns for how many images it did.
// An answer that changed or went cannot be taken back by an update, so it calls for a rebuild.
func (t *trainer) teach(examples []learn.Example) int {
	if len(examples) > maxReplay {
		t.outdated = true
		return 0
	}
	var fresh []learn.Example
	for _, e := range examples {
		taught := t.taught[e.Row]
		if e.Verdict.Equal(taught) {
			continue
		}
		added, onlyAdds := additions(taught, e.Verdict)
		known := !slices.ContainsFunc(added.Answers, func(a schema.Answer) bool { return t.questions.ByID(a.Question) == nil })
		if !onlyAdds || !known || e.Row >= t.rows {
			t.outdated = true
			continue
		}
		t.remember(e)
		fresh = append(fresh, learn.Example{Row: e.Row, Verdict: added})
	}
	if len(fresh) > 0 {
		t.models.Observe(fresh...)
	}
	return len(fresh)
}

// additions returns what now says beyond before, and whether it still says all that before did.
func additions(before, now schema.Verdict) (added schema.Verdict, onlyAdds bool) {
	if before.Empty() {
		return now, true
	}
	added.Answers = slices.DeleteFunc(slices.Clone(now.Answers), func(a schema.Answer) bool { return before.Covers(a.Question) })
	return added, !before.Unnameable && before.Over(added).Equal(now)
}

func (t *trainer) chooseAhead(learnt, waiting int) {
	p := t.project
	p.mu.Lock()
	p.queue.Learnt(learnt)
	request := p.queue.Request(p.Now(), waiting)
	p.mu.Unlock()
	if request.Count == 0 {
		return
	}
	held := slices.DeleteFunc(request.Held, func(row int) bool { return row >= t.rows })
	rows := t.models.Choose(request.Count, held, func(q schema.QuestionID, row int) bool {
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
func sameShape(a, b schema.Questions) bool {
	return slices.EqualFunc(a, b, func(a, b schema.Question) bool {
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
