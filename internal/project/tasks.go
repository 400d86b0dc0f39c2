package project

import (
	"context"
	"slices"
	"time"

	"labeler/internal/question"
	"labeler/internal/queue"
)

// patience is the longest that anyone waits for the model before getting a random image.
const patience = 250 * time.Millisecond

// Task is an image leased to a person.
type Task struct {
	Lease string
	Image question.Image
	// Saved holds the answers that the image already has, if it came back for a new question.
	Saved question.Verdict
	// Blind tasks, audits and second opinions, get no suggestion.
	Blind bool
	// Suggestion is nil when the task is blind or the model has nothing to say.
	Suggestion *question.Prediction
}

// Next leases an image to a person, or returns nil if there is none; Vacancy says why.
// With fresh it first lets the model take in the labels so far, which suits a task that is fetched ahead.
func (p *Project) Next(ctx context.Context, person question.PersonID, fresh bool) (*Task, error) {
	if len(p.Questions()) == 0 {
		return nil, nil
	}
	impatient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if fresh {
		p.awaitFreshModel(impatient)
	}
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		take := p.queue.Take
		if impatient.Err() != nil {
			take = p.queue.TakeAny
		}
		if task, outcome := p.lease(person, take); outcome != queue.Choosing {
			if task != nil && !task.Blind {
				task.Suggestion = p.suggest(ctx, task.Image.ID)
			}
			return task, nil
		}
		p.training.awaitStep(impatient, 1)
	}
}

// NextAudit leases an audit image if one is due, for someone who labels in a grid. Otherwise it returns nil.
func (p *Project) NextAudit(person question.PersonID) *Task {
	task, _ := p.lease(person, p.queue.TakeAudit)
	return task
}

func (p *Project) lease(person question.PersonID, take func(question.PersonID, time.Time) (queue.Lease, queue.Outcome)) (*Task, queue.Outcome) {
	p.mu.Lock()
	lease, outcome := take(person, p.Now())
	if outcome != queue.Granted {
		p.mu.Unlock()
		return nil, outcome
	}
	id := p.features.Image(lease.Row)
	task := &Task{Blind: lease.Kind != queue.Chosen}
	issued := Lease{Image: id, kind: lease.Kind}
	if lease.Kind != queue.SecondOpinion {
		issued.shown = question.LabelID(len(p.ledger.Log()))
		task.Saved = p.ledger.Consensus(id).Verdict
	}
	p.mu.Unlock()
	p.training.notify()

	task.Lease = p.sign(issued, person)
	task.Image, _ = p.Catalog.Image(id)
	return task, outcome
}

// suggest returns the model's guesses at the questions that allow suggestions, or nil.
func (p *Project) suggest(ctx context.Context, id question.ImageID) *question.Prediction {
	prediction, questions := p.Model().Predict([]question.ImageID{id})[0], p.Questions()
	p.Calibrate(id, &prediction)
	if slices.ContainsFunc(questions, suggestsLandmarks) {
		p.points.suggest(ctx, id, &prediction)
	}
	guesses, silent := prediction.Guesses, true
	prediction.Guesses = nil
	for _, q := range questions {
		silent = silent && q.NoSuggestions
	}
	for _, guess := range guesses {
		if q := questions.ByID(guess.Question); q != nil && !q.NoSuggestions {
			prediction.Guesses = append(prediction.Guesses, guess)
		}
	}
	if silent || len(prediction.Guesses) == 0 && !prediction.Unnameable {
		return nil
	}
	return &prediction
}

// awaitFreshModel lets the model take in the labels so far, unless it is gathering a team's into a batch.
func (p *Project) awaitFreshModel(ctx context.Context) {
	if !p.training.canWait() {
		p.training.awaitStep(ctx, 0)
	}
}

// Skip gives an image back for someone else, or for later. It teaches the model nothing.
func (p *Project) Skip(person question.PersonID, lease Lease) {
	p.withRow(lease.Image, func(row int) { p.queue.Skip(row, person, p.Now()) })
}

// Release gives an image back unseen.
func (p *Project) Release(person question.PersonID, lease Lease) {
	p.withRow(lease.Image, func(row int) { p.queue.Release(row, person) })
}

// Renew holds a leased image for the given time from now, at most queue.LeaseTime.
// It reports false if the image has gone to someone else or has been labelled.
func (p *Project) Renew(person question.PersonID, lease Lease, hold time.Duration) (held bool) {
	now := p.Now()
	p.withRow(lease.Image, func(row int) {
		held = p.queue.Renew(queue.Lease{Row: row, Person: person, Kind: lease.kind, Expires: now.Add(min(hold, queue.LeaseTime))}, now)
	})
	return held
}

// withRow changes the queue's state for an image, if it is embedded.
func (p *Project) withRow(id question.ImageID, change func(row int)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if row, ok := p.features.Row(id); ok {
		change(row)
		p.training.notify()
	}
}

// Prefer has the first of these images that are free handed out before the model's picks,
// in place of those preferred so far. It returns how many that are, at most limit.
func (p *Project) Prefer(ids []question.ImageID, limit int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	var rows []int
	for _, id := range ids {
		if row, ok := p.features.Row(id); ok {
			rows = append(rows, row)
		}
	}
	return p.queue.Prefer(rows, limit)
}
