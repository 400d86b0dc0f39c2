package trainer

import (
	"labeler/internal/al"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// Inputs are all that a fit depends on, but for the labels.
type Inputs struct {
	// Rows and Views describe the items. Later inputs only add rows.
	Rows  int
	Views []al.View
	// Pool, if not nil, was made of the same rows and views before, and spares that work.
	Pool *model.Pool
	// Growing says that more rows are on their way.
	Growing   bool
	Questions question.Questions
	Reserve   Reserve
}

// Reserve changes whenever rows that were kept for audits go to selection.
type Reserve struct{ threshold, released float64 }

// ReserveOf returns a queue's reserve as it is now.
func ReserveOf(q *queue.Queue) Reserve { return Reserve{q.Threshold(), q.Released()} }

// Need says how much a new fit is called for. The driver, which has the clock, decides when to start it.
type Need int

const (
	// NoFit means that the model is as good as a new one would be, or that a job is running.
	NoFit Need = iota
	// FitLater means that a few rows have been added, and more are coming.
	FitLater
	// FitSoon means that the model is right, but a new one would be better.
	FitSoon
	// FitNow means that there is no model, or that it is wrong.
	FitNow
)

// Need compares the model with the inputs as they now are.
func (t *Trainer) Need(in Inputs) Need {
	if t.Fitting() || in.Rows == 0 || len(in.Questions) == 0 {
		return NoFit
	}
	if t.outdated || !t.CanChoose(in) || t.online.Reworded(in.Questions) {
		return FitNow
	}
	pool := t.online.Pool()
	changed := in.Rows > pool.Len() || in.Reserve != t.reserve
	grownByAQuarter := 4*in.Rows >= 5*pool.Len()
	switch {
	case t.online.Stale(), !pool.HasViews(in.Rows, in.Views), pool.Lags(in.Rows, in.Views), changed && (!in.Growing || grownByAQuarter):
		return FitSoon
	case changed:
		return FitLater
	default:
		return NoFit
	}
}

// Fitting reports whether a job has been started and not finished.
func (t *Trainer) Fitting() bool { return t.running != nil }

// CanChoose reports whether there is a model whose picks are worth having. One that knows
// less than half of a finished pool would only use up the few items that it knows.
func (t *Trainer) CanChoose(in Inputs) bool {
	return t.online != nil && (in.Growing || in.Rows <= 2*t.online.Pool().Len())
}
