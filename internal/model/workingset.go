package model

import (
	"slices"

	"labeler/internal/al"
)

// workingSet is the rows that are candidates until the next Fit.
type workingSet struct {
	// rows is sorted.
	rows []int
	// cursor is where the next working set takes up the tour of the pool.
	cursor int
}

// handover is what the next working set takes from this one.
type handover struct {
	workingSet
	// scores has a list for each learner at work, with an entry for each row of the set.
	scores [][]float32
}

func (m *Online) handover() handover {
	h := handover{workingSet: m.working}
	for _, learner := range m.learners {
		if learner.Learner != nil {
			h.scores = append(h.scores, learner.Scores())
		}
	}
	return h
}

// promising returns about n rows: each task's best.
func (h handover) promising(n int, seed uint64) (rows []int) {
	for _, scores := range h.scores {
		for _, at := range al.Best(scores, n/len(h.scores), seed, al.Any) {
			rows = append(rows, h.rows[at])
		}
	}
	return rows
}

// newWorkingSet takes a small pool whole. From a larger one it keeps the rows that looked
// promising, and fills up from a tour that visits every row before it repeats any.
func (m *Online) newWorkingSet() workingSet {
	n := m.pool.rows
	size := m.limits.WorkingSet
	if n <= size {
		return workingSet{rows: al.Sequence(0, n)}
	}
	var w workingSet
	added := make([]bool, n)
	add := func(row int) {
		if row < n && !added[row] && !m.taught.verdict(row).Complete(m.questions) && !m.options.Reserved(row) {
			added[row] = true
			w.rows = append(w.rows, row)
		}
	}
	// Without a previous set, as after a restart, the number of labels moves the start on.
	w.cursor = (int(m.options.Seed%uint64(n)) + m.learnt()*size) % n
	if previous := m.options.Previous; previous != nil {
		w.cursor = previous.handover.cursor % n
		for _, row := range previous.handover.promising(size/4, m.options.Seed) {
			add(row)
		}
	}
	for next, row := range al.Tour(n, w.cursor) {
		if len(w.rows) >= size {
			break
		}
		add(row)
		w.cursor = next
	}
	slices.Sort(w.rows)
	return w
}

// index returns a row's position in the working set, or al.Outside.
func (w workingSet) index(row int) int {
	if at, found := slices.BinarySearch(w.rows, row); found {
		return at
	}
	return al.Outside
}

func (w workingSet) indices(rows []int) []int {
	indices := make([]int, len(rows))
	for i, row := range rows {
		indices[i] = w.index(row)
	}
	return indices
}
