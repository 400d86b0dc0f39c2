package model

import (
	"slices"

	"labeler/internal/al"
)

// workingSet is the rows that are candidates until the next rebuild.
type workingSet struct {
	// rows is sorted.
	rows []int
	// cursor is where the next working set takes up the tour of the pool.
	cursor int
}

// newWorkingSet takes a small pool whole. From a larger one it keeps the rows that looked
// promising, and fills up from a tour that visits every row before it repeats any.
func (m *Models) newWorkingSet(examples []Example) workingSet {
	n := m.pool.rows
	if n <= m.limits.WorkingSet {
		return workingSet{rows: al.Sequence(0, n)}
	}
	skip := make([]bool, n)
	for _, e := range examples {
		skip[e.Row] = skip[e.Row] || e.Verdict.Complete(m.questions)
	}
	var w workingSet
	add := func(row int) {
		if row < n && !skip[row] && !m.options.Reserved(row) {
			skip[row], w.rows = true, append(w.rows, row)
		}
	}
	// Without a previous set, as after a restart, the number of labels moves the start on.
	w.cursor = (int(m.options.Seed%uint64(n)) + len(examples)*m.limits.WorkingSet) % n
	if previous := m.options.Previous; previous != nil {
		w.cursor = previous.cursor % n
		for _, row := range previous.promising() {
			add(row)
		}
	}
	for next, row := range al.Tour(n, w.cursor) {
		if len(w.rows) >= m.limits.WorkingSet {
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
