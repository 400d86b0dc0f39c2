package model

import (
	"math"
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Models learn every question of a project, and choose its next images. One goroutine owns them.
type Models struct {
	pool      *Pool
	questions question.Questions
	options   Options
	limits    Limits
	working   workingSet
	tasks     []*task
	// learners has one for each task, or none if the models only predict.
	learners []*al.Learner
	// learnt counts the examples, and staleAt is the count that calls for a rebuild.
	learnt, staleAt int
}

// Observe learns more examples by rank-one updates. Several at once cost little more than one.
// A row may come again with answers to other questions; changing an answer takes a new Fit.
func (m *Models) Observe(examples ...Example) {
	m.learnt += len(examples)
	for i, t := range m.tasks {
		relevant := t.relevant(examples)
		if len(relevant) == 0 {
			continue
		}
		rows := rowsOf(relevant)
		x, y := t.recipe.features(rows), t.record(relevant)
		if m.options.PredictOnly {
			t.model.Observe(x, y)
			continue
		}
		for k, row := range rows {
			rows[k] = m.working.index(row)
		}
		m.learners[i].Observe(rows, x, y)
	}
}

// Choose returns the n rows to label next, each chosen as if the held rows and those before
// it had labels. A row must be eligible for the question whose turn it is; a labelled
// row is only passed over if eligible says so. There are fewer than n only if no more are left.
func (m *Models) Choose(n int, held []int, eligible func(q question.QuestionID, row int) bool) []int {
	if len(m.learners) == 0 {
		return nil
	}
	var picks, taken []int
	for _, row := range held {
		if at := m.working.index(row); at != al.Outside {
			taken = append(taken, at)
		}
	}
	turns := make([]int, len(m.tasks))
	for k := range n {
		turns[(m.learnt+len(held)+k)%len(turns)]++
	}
	take := func(i, count int) {
		open := func(at int) bool { return m.open(m.tasks[i].questions, m.working.rows[at], eligible) }
		for _, at := range m.learners[i].Choose(count, taken, open) {
			picks, taken = append(picks, m.working.rows[at]), append(taken, at)
		}
	}
	for i, count := range turns {
		take(i, count)
	}
	// A question that has run out leaves its turns to the others.
	for i := range turns {
		take(i, n-len(picks))
	}
	return append(picks, m.beyondWorkingSet(n-len(picks), held, eligible)...)
}

func (m *Models) open(questions question.Questions, row int, eligible func(question.QuestionID, int) bool) bool {
	for i := range questions {
		if eligible(questions[i].ID, row) {
			return !m.options.Reserved(row)
		}
	}
	return false
}

// beyondWorkingSet makes up a shortfall with unscored rows, and then asks for a new working set.
func (m *Models) beyondWorkingSet(n int, held []int, eligible func(question.QuestionID, int) bool) []int {
	var picks []int
	for row := 0; len(picks) < n && row < m.pool.rows; row++ {
		if m.open(m.questions, row, eligible) && m.working.index(row) == al.Outside && !slices.Contains(held, row) {
			picks, m.staleAt = append(picks, row), min(m.staleAt, m.learnt+1)
		}
	}
	return picks
}

// Stale reports whether a new Fit would now do better: by its hyperparameters and
// calibration, by a fresh working set, or by a process that suits more labels.
func (m *Models) Stale() bool { return m.learnt >= m.staleAt }

// nextRebuild spaces rebuilds geometrically, so that together they cost a few times the last one.
func (m *Models) nextRebuild() int {
	const growth, leastGap, leastRefresh = 0.6, 8, 50
	gap, next := int(growth*float64(m.learnt)), math.MaxInt
	if m.options.Model == Auto {
		next = m.learnt + max(gap, leastGap)
	}
	if m.pool.rows > m.limits.WorkingSet {
		// A set is renewed before its best twelfth is used up.
		next = min(next, m.learnt+min(max(gap, leastRefresh), max(m.limits.WorkingSet/12, 1)))
	}
	return next
}

// Snapshot returns the models as they are now. It copies no matrix.
func (m *Models) Snapshot() *Snapshot {
	s := &Snapshot{pool: m.pool, learnt: m.learnt, cursor: m.working.cursor}
	for _, t := range m.tasks {
		s.tasks = append(s.tasks, t.clone())
	}
	var scores [][]float32
	for _, learner := range m.learners {
		scores = append(scores, learner.Scores())
	}
	rows, keep, seed := m.working.rows, m.limits.WorkingSet/4/max(len(scores), 1), m.options.Seed
	s.promising = sync.OnceValue(func() (best []int) {
		for _, list := range scores {
			for _, at := range al.Best(list, keep, seed, al.Any) {
				best = append(best, rows[at])
			}
		}
		return best
	})
	return s
}
