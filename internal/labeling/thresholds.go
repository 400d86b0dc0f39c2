package labeling

import (
	"labeler/internal/estimate"
	"labeler/internal/ledger"
	"labeler/internal/schema"
)

// The precisions that can be promised.
const (
	minPrecision = 0.5
	maxPrecision = 0.999
)

// CheckPrecision reports why accepted predictions cannot be promised a precision.
func CheckPrecision(precision float64) error {
	if within := precision >= minPrecision && precision <= maxPrecision; !within {
		return schema.Invalidf("precision", "it must lie between %v and %v; 0.95 means 95%% right", minPrecision, maxPrecision)
	}
	return nil
}

// Thresholds say, for each class question, from which confidence a guess can be accepted unseen.
type Thresholds map[schema.QuestionID]estimate.Thresholds[schema.ClassID]

// Accepts reports whether a guess reaches its threshold. Sliders and landmarks have none, and always do.
func (t Thresholds) Accepts(guess schema.Guess) bool {
	thresholds, limited := t[guess.Question]
	return !limited || guess.Confidence >= thresholds.For(guess.Class)
}

// Thresholds finds the thresholds at which the accepted classes of a model from FitAll reach
// a precision. That model has learnt the audits in l, so each is predicted with its own label left out.
func (m *Model) Thresholds(l *ledger.Ledger, precision float64) (Thresholds, error) {
	if err := CheckPrecision(precision); err != nil {
		return nil, err
	}
	thresholds := Thresholds{}
	for _, q := range l.Questions() {
		if q.Kind != schema.Classes {
			continue
		}
		var trials []estimate.Trial[schema.ClassID]
		for _, left := range m.LeaveOneOut(q.ID) {
			guess, guessed := left.For(q.ID)
			if label := l.Consensus(left.Image); label.Purpose == schema.Audit && guessed && !left.Unnameable {
				answer, _ := label.Answers.For(q.ID)
				trials = append(trials, estimate.Trial[schema.ClassID]{Class: guess.Class, Confidence: guess.Confidence, Right: guess.Class == answer.Class})
			}
		}
		thresholds[q.ID] = estimate.Accept(trials, precision)
	}
	return thresholds, nil
}
