package al

import (
	"context"
	"math"
	"slices"
)

// Every model has these outputs. Indicators and classes have the targets 0 and 1,
// so a new class starts at zero, and the mean for ±1 targets is 2μ − μ_ones.
const (
	// Ones has only the target 1. It lets targets be shifted without a refit.
	Ones = iota
	// Refused indicates an image that gave no answer: unnameable, or "can't tell".
	Refused
	// Unnameable indicates an unnameable image.
	Unnameable
	// FirstAnswer is the first of the classes, sliders or coordinates.
	FirstAnswer
)

// Missing is the target of an output that an image teaches nothing.
var Missing = float32(math.NaN())

// IsMissing reports whether a target is Missing.
func IsMissing(target float32) bool { return math.IsNaN(float64(target)) }

const (
	// observeBlock is the most labels in one update.
	observeBlock = 256
	// locateBlock bounds the images whose kernel rows are in memory at once.
	locateBlock = 2048
)

// Model predicts many outputs, some of whose targets may be Missing. Outputs share
// a process for as long as they are missing on the same images, and part ways
// after that, so each is predicted exactly as if it had been fitted alone.
type Model struct {
	// processes[0] has seen every image, with 0 for what is missing. It guides selection.
	processes []Process
	// owner is the process that predicts each output.
	owner []int
	x, y  Matrix
}

// NewModel returns a model that starts from a process without labels.
func NewModel(process Process) *Model {
	return &Model{processes: []Process{process}, owner: make([]int, FirstAnswer), y: NewMatrix(0, FirstAnswer)}
}

// Labels returns the features and targets learnt so far, which the caller must not change.
func (m *Model) Labels() (x, y Matrix) { return m.x, m.y }

// Noise returns s.
func (m *Model) Noise() float32 {
	_, noise := m.processes[0].prior()
	return noise
}

// Clone returns a copy that later labels leave alone. It copies no matrix.
func (m *Model) Clone() *Model {
	c := &Model{owner: slices.Clone(m.owner), x: m.x.clipped(), y: m.y.clipped()}
	for _, process := range m.processes {
		c.processes = append(c.processes, process.clone())
	}
	return c
}

// Observe learns the targets y of the images x. Further columns start new outputs,
// whose earlier targets are 0, or missing where those of the last output are.
func (m *Model) Observe(x, y Matrix) { m.Fit(context.Background(), x, y) }

// Fit is Observe for many labels. If ctx ends first, the model is of no further use.
func (m *Model) Fit(ctx context.Context, x, y Matrix) {
	m.processes[0].fit(ctx, x, m.record(ctx, x, y))
}

// record teaches all processes but the first, and returns the targets for that one.
func (m *Model) record(ctx context.Context, x, y Matrix) Matrix {
	m.widen(y.Cols)
	m.x = m.x.appended(x)
	m.y = m.y.appended(y)
	m.split(y)
	known := zeroMissing(y)
	for i, process := range m.processes[1:] {
		rows := present(y, slices.Index(m.owner, i+1))
		process.fit(ctx, x.Gather(rows), known.Gather(rows))
	}
	return known
}

func (m *Model) widen(outputs int) {
	last := m.y.Cols - 1
	if outputs <= m.y.Cols {
		return
	}
	m.owner = append(m.owner, slices.Repeat(m.owner[last:], outputs-m.y.Cols)...)
	m.y = m.y.resized(m.y.Rows, outputs)
	for i := range m.y.Rows {
		if row := m.y.Row(i); IsMissing(row[last]) {
			copy(row[last:], filled(outputs-last, Missing))
		}
	}
}

// split gives outputs a process of their own if y is missing for them on other images than for the rest.
func (m *Model) split(y Matrix) {
	type branch struct {
		parent int
		rows   []int
		owner  int
	}
	var branches []branch
	for o, parent := range m.owner {
		rows := present(y, o)
		at := slices.IndexFunc(branches, func(b branch) bool { return b.parent == parent && slices.Equal(b.rows, rows) })
		if at < 0 {
			next := branch{parent: parent, rows: rows, owner: parent}
			if slices.ContainsFunc(branches, func(b branch) bool { return b.parent == parent }) {
				next.owner = len(m.processes)
				m.processes = append(m.processes, m.processes[parent].clone())
			}
			at = len(branches)
			branches = append(branches, next)
		}
		m.owner[o] = branches[at].owner
	}
}

// present lists the rows that have a target for an output.
func present(y Matrix, output int) []int {
	var rows []int
	for i := range y.Rows {
		if !IsMissing(y.At(i, output)) {
			rows = append(rows, i)
		}
	}
	return rows
}

func zeroMissing(y Matrix) Matrix {
	out := y.resized(y.Rows, y.Cols)
	for i, target := range out.Data {
		if IsMissing(target) {
			out.Data[i] = 0
		}
	}
	return out
}
