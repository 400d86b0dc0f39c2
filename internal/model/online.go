package model

import (
	"math"
	"slices"

	"labeler/internal/question"
)

// Online learns every question of a project label by label, and chooses its next items. One goroutine owns it.
type Online struct {
	pool      *Pool
	questions question.Questions
	options   Options
	limits    Limits
	taught    history
	working   workingSet
	tasks     []*task
	// learners has one for each task.
	learners []learner
	// staleAt is the number of examples that calls for a new Fit.
	staleAt int
}

// Pool returns the items that it was fitted on.
func (m *Online) Pool() *Pool { return m.pool }

// Questions returns the questions that it was fitted for.
func (m *Online) Questions() question.Questions { return m.questions }

func (m *Online) learnt() int { return len(m.taught.examples) }

// Lacks reports whether it has yet to be taught a row's whole answer to one of its questions.
func (m *Online) Lacks(row int, q question.QuestionID) bool {
	verdict := m.taught.verdict(row)
	return verdict.Empty() || verdict.Lacks(m.questions.ByID(q))
}

// Observe learns what is new in the examples by rank-one updates; several cost little more than one.
// It returns for how many rows it did, and whether it is now in line with them all. It is not
// if an answer has changed or gone, or is of a row that it lacks: those take a new Fit.
func (m *Online) Observe(examples ...Example) (learnt int, inLine bool) {
	inLine = true
	var fresh []Example
	for _, e := range examples {
		if e.Row >= m.pool.rows {
			inLine = inLine && e.Verdict.Empty()
			continue
		}
		before := m.taught.verdict(e.Row)
		if e.Verdict.Equal(before) {
			continue
		}
		added, onlyAdds := additions(before, e.Verdict)
		if !onlyAdds {
			inLine = false
			continue
		}
		m.taught.add(e)
		fresh = append(fresh, Example{Row: e.Row, Verdict: added})
	}
	fresh = m.withRefusals(fresh)
	for i := range m.tasks {
		m.update(i, m.tasks[i].relevant(fresh))
	}
	return len(fresh), inLine
}

// update teaches task i.
func (m *Online) update(i int, examples []Example) {
	if len(examples) == 0 {
		return
	}
	t := m.tasks[i]
	rows := rowsOf(examples)
	items := m.pool.batch(rows)
	x := t.features.of(items)
	y := t.record(examples, items)
	if m.learners[i].Learner == nil {
		t.process.Observe(x, y)
		return
	}
	m.learners[i].Observe(m.working.indices(rows), x, y)
}

// Stale reports whether a new Fit would now do better: by its hyperparameters and
// calibration, by a fresh working set, or by a process that suits more labels.
func (m *Online) Stale() bool { return m.learnt() >= m.staleAt }

// nextFit spaces fits geometrically, so that together they cost a few times the last one.
func (m *Online) nextFit() int {
	const (
		growth       = 0.6
		leastGap     = 8
		leastRefresh = 50
	)
	gap := int(growth * float64(m.learnt()))
	next := math.MaxInt
	if m.options.Model == Auto {
		next = m.learnt() + max(gap, leastGap)
	}
	if slices.ContainsFunc(m.tasks, func(t *task) bool { return t.names != nil }) {
		// The first few labels show whether the names mean anything.
		next = m.learnt() + max(gap, 2)
	}
	if m.pool.rows > m.limits.WorkingSet {
		// A set is renewed before its best twelfth is used up.
		next = min(next, m.learnt()+min(max(gap, leastRefresh), max(m.limits.WorkingSet/12, 1)))
	}
	return next
}
