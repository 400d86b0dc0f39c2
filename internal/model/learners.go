package model

import (
	"context"

	"labeler/internal/al"
)

// stint is how many labels a task chooses in a row where all share one learner, since handing it on takes time.
const stint = 5

// learner tracks a task's process over the working set. Its al.Learner is nil while the task has none.
type learner struct {
	*al.Learner
	// anchors is al.Plan.Anchors.
	anchors int
}

// turn returns the task that makes a pick which comes after so many others that are not yet labelled.
func (m *Online) turn(ahead int) int {
	if m.limits.OneLearner {
		return m.learnt() / stint % len(m.tasks)
	}
	return (m.learnt() + ahead) % len(m.tasks)
}

// prepareLearners makes those that the next picks need, so that nobody waits for them.
func (m *Online) prepareLearners(ctx context.Context) {
	for i := 0; i < len(m.tasks) && ctx.Err() == nil; i++ {
		if !m.limits.OneLearner || i == m.turn(0) {
			m.learner(i)
		}
	}
}

// learner returns that of task i, which it makes if need be.
func (m *Online) learner(i int) *al.Learner {
	if m.learners[i].Learner != nil {
		return m.learners[i].Learner
	}
	if m.limits.OneLearner {
		for other := range m.learners {
			m.learners[other].Learner = nil
		}
	}
	t := m.tasks[i]
	goal := t.kind().goal
	goal.Power = m.options.Power
	candidates := m.pool.batch(m.working.rows)
	plan := al.Plan{
		Strategy:  m.options.method().New(goal),
		Reference: m.options.reference(),
		Seed:      m.options.Seed,
		Anchors:   m.learners[i].anchors,
		Prior:     t.priorMean(candidates),
	}
	if t.names != nil {
		plan.Unseen = t.unseen
	}
	m.learners[i].Learner = al.NewLearner(t.process, t.features.of(candidates), plan)
	return m.learners[i].Learner
}
