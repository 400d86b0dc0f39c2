package report

import (
	"context"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

const (
	goalsDocument    = "goals"
	defaultPrecision = 0.95
	// minTarget keeps a target's square far from underflow.
	minTarget = 1e-12
)

// goals are what the admin has asked of the model.
type goals struct {
	Targets       map[question.QuestionID]float64      `json:"targets"`
	Precision     float64                              `json:"precision"`
	Verifications map[question.QuestionID]Verification `json:"verifications"`
}

func (g goals) verifying() bool {
	for _, run := range g.Verifications {
		if run.State == Running {
			return true
		}
	}
	return false
}

// SetTarget sets the error at which a question is good enough, in the units of its metric. Zero clears it.
func (t *Tracker) SetTarget(ctx context.Context, id question.QuestionID, target float64) error {
	q, err := t.question(id)
	switch {
	case err != nil:
		return err
	case metricOf(q) == stats.ErrorRate && target >= 1:
		return question.Invalidf("target", "an error rate must be below 1, that is 100%%")
	case target != 0 && (target < minTarget || target > question.MaxMagnitude):
		return question.Invalidf("target", "it must lie between %g and %g, or be 0 for none", minTarget, float64(question.MaxMagnitude))
	}
	return t.changeGoals(ctx, func(g *goals) { g.Targets[id] = target })
}

// SetPrecision sets the precision at which the dashboard shows what can be accepted.
func (t *Tracker) SetPrecision(ctx context.Context, precision float64) error {
	if err := project.CheckPrecision(precision); err != nil {
		return err
	}
	return t.changeGoals(ctx, func(g *goals) { g.Precision = precision })
}

func (t *Tracker) currentGoals() goals {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.goals
}

func (t *Tracker) changeGoals(ctx context.Context, change func(*goals)) error {
	t.changingGoals.Lock()
	defer t.changingGoals.Unlock()
	return t.storeGoals(ctx, change)
}

// storeGoals needs changingGoals to be held.
func (t *Tracker) storeGoals(ctx context.Context, change func(*goals)) error {
	changed, err := db.ChangeDocument(ctx, t.project.DB, goalsDocument, func(g *goals) error {
		if g.Targets == nil {
			g.Targets, g.Verifications = map[question.QuestionID]float64{}, map[question.QuestionID]Verification{}
		}
		change(g)
		return nil
	})
	if err != nil {
		return err
	}
	t.project.SetAuditsOnly(changed.verifying())
	t.mu.Lock()
	defer t.mu.Unlock()
	t.goals = changed
	t.revision++
	signal(t.remeasure)
	signal(t.retargeted)
	return nil
}
