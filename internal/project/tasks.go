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
	impatient, cancel := context.WithTimeout(ctx, p.patience())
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
			p.noteTask(person, task)
			return task, nil
		}
		p.training.awaitStep(impatient, 1)
	}
}

// patience returns how long a request may wait for the model. The larger a team, the more people a
// slow step holds up at once. A stand-in shows that the first fit is a long one.
func (p *Project) patience() time.Duration {
	if p.training.standIn.active() {
		return 0
	}
	p.mu.RLock()
	defer p.mu.RUnlock()
	return patience / time.Duration(max(1, p.queue.People()/2))
}

// suggest returns the model's guesses at the questions that allow suggestions, or nil.
func (p *Project) suggest(ctx context.Context, id question.ImageID) *question.Prediction {
	prediction, stoodIn := p.training.standIn.predict(ctx, p.Catalog, id)
	if !stoodIn {
		prediction = p.training.ahead.predict(p.Model(), id)
	}
	questions := p.Questions()
	p.Calibrate(id, &prediction)
	if slices.ContainsFunc(questions, suggestsLandmarks) {
		p.points.suggest(ctx, id, &prediction)
	}
	guesses := prediction.Guesses
	silent := true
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
