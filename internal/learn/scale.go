package learn

import (
	"cmp"
	"slices"

	"labeler/internal/al"
)

// Limits are the sizes at which exact work gives way to approximations. A zero stands for the default.
type Limits struct {
	// WorkingSet is the most candidates that are scored.
	WorkingSet int
	// ExactLabels is the most labels for which the exact process is used.
	ExactLabels int
	// Anchors is the number of Nyström features beyond that.
	Anchors int
}

// withDefaults allows the exact process more labels in a small pool, where its candidates × labels table is small.
func (l Limits) withDefaults(rows int) Limits {
	const exactCells, leastExact, mostExact = 25_000_000, 2000, 4000
	l.WorkingSet = cmp.Or(l.WorkingSet, 16_000)
	l.ExactLabels = cmp.Or(l.ExactLabels, min(max(exactCells/max(min(rows, l.WorkingSet), 1), leastExact), mostExact))
	l.Anchors = cmp.Or(l.Anchors, 1024)
	return l
}

// newProcess picks the cheapest form of a recipe's process for the labelled rows.
// It also returns the number of labels beyond which it would pick another, or 0.
func (m *Models) newProcess(r *recipe, labelled []int) (al.Process, int) {
	limit := m.limits.ExactLabels
	if linear, ok := r.kernel.(al.Linear); ok {
		width := r.features(nil).Cols
		if limit = min(limit, width); m.options.Model == "lsr" || len(labelled) > limit {
			return al.NewLSR(linear, r.noise, width), 0
		}
	}
	if len(labelled) <= limit {
		return al.NewExact(r.kernel, r.noise), limit
	}
	// The exact mean is a sum over the labelled images, so they make the best anchors.
	anchors := al.Sample(len(labelled), m.limits.Anchors, m.options.Seed)
	for i, at := range anchors {
		anchors[i] = labelled[at]
	}
	return al.NewNystrom(r.kernel, r.noise, r.features(anchors)), 0
}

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
	// A prime step beyond any pool's size reaches every row, and scatters neighbours.
	const step = 2_654_435_761
	for visited := 0; visited < n && len(w.rows) < m.limits.WorkingSet; visited++ {
		add(int(uint64(w.cursor) * step % uint64(n)))
		w.cursor = (w.cursor + 1) % n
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
