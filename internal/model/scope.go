package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// costlySpreads is the number of labels from which a slider's standard deviations take longer than its values.
const costlySpreads = 1000

// Scope is the part of the predictions that a caller reads.
type Scope struct {
	Questions []question.QuestionID
	// Spreads asks for the standard deviations of sliders too.
	Spreads bool
}

// Within returns a snapshot that predicts sooner, and only for a scope. Outside it, a guess or its standard deviation may be absent.
func (s *Snapshot) Within(scope Scope) *Snapshot {
	// Every task has a say on whether an item is unnameable.
	anyUnnameable := slices.ContainsFunc(s.model.tasks, func(t *task) bool { return t.moments[al.Unnameable].Sum > 0 })
	model := *s.model
	model.tasks = nil
	for _, t := range s.model.tasks {
		asked := slices.ContainsFunc(t.questions, func(q question.Question) bool { return slices.Contains(scope.Questions, q.ID) })
		if asked || anyUnnameable {
			part := *t
			part.skipsVariance = !asked || !scope.Spreads && t.labels() >= costlySpreads
			model.tasks = append(model.tasks, &part)
		}
	}
	within := *s
	within.model = &model
	return &within
}
