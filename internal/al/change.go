package al

import (
	"math"
	"slices"

	"labeler/internal/simd"
)

// maxPending is the number of deferred updates at which all rows are brought up to date.
const maxPending = 32

// changeTable gives each candidate j's sum over the reference images x in [L] eq. 2,
//
//	change(j) = Σ_x weight(x) |c(x,j)|^P.
//
// It keeps c(candidates, reference), which each label lowers by f fᵀ. That is put
// off: the triangle inequality bounds how far a row's sum can have risen, and only
// rows whose bound could win are brought up to date. The choice is still exact.
type changeTable struct {
	reference  []int
	covariance Matrix
	weights    []float32
	power      float64
	// pending holds the deferred factors f over the working set, and pendingReference −f over the reference.
	pending, pendingReference Matrix
	// applied counts the deferred updates that each row has had.
	applied []int
	// norm is at least each row's norm, and equals it if the row is current.
	norm    []float32
	current []bool
}

func newChangeTable(process Process, work points, candidates int, reference []int) *changeTable {
	return &changeTable{
		reference:  reference,
		covariance: process.covariance(work, work.gather(reference)).Slice(0, candidates),
		applied:    make([]int, candidates),
		norm:       make([]float32, candidates),
		current:    make([]bool, candidates),
	}
}

// weigh sets the weights and P. If they are new, no bound holds, and every row is summed afresh.
func (t *changeTable) weigh(weights []float32, power float64) {
	if power != t.power || !slices.Equal(weights, t.weights) {
		t.weights, t.power = slices.Clone(weights), power
		clear(t.current)
		t.flush()
	}
}

// subtract notes an update, with a row of factor a label.
func (t *changeTable) subtract(factor Matrix) {
	onReference := factor.gatherColumns(t.reference).negated()
	t.pending, t.pendingReference = t.pending.appended(factor), t.pendingReference.appended(onReference)
	clear(t.current)
	if t.pending.Rows >= maxPending {
		t.flush()
		return
	}
	for k := range factor.Rows {
		step := t.rowNorm(onReference.Row(k))
		for j, f := range factor.Row(k)[:len(t.norm)] {
			t.norm[j] += step * raise(abs(f), min(t.power, 1))
		}
	}
}

func (t *changeTable) flush() {
	t.refresh(Sequence(0, len(t.norm)))
	clear(t.applied)
	t.pending.Rows, t.pendingReference.Rows = 0, 0
}

// refresh brings rows up to date, and sums each while it is in the cache.
func (t *changeTable) refresh(rows []int) {
	Parallel(len(rows), 1+(1<<15)/len(t.reference), func(lo, hi int) {
		coefficients := make([]float32, 0, t.pending.Rows)
		for _, j := range rows[lo:hi] {
			if t.current[j] {
				continue
			}
			coefficients = coefficients[:0]
			for k := t.applied[j]; k < t.pending.Rows; k++ {
				coefficients = append(coefficients, t.pending.At(k, j))
			}
			row, terms := t.covariance.Row(j), t.pendingReference.Slice(t.applied[j], t.pending.Rows)
			simd.Combine(row, coefficients, terms.Data, terms.Stride)
			t.norm[j], t.applied[j], t.current[j] = t.rowNorm(row), t.pending.Rows, true
		}
	})
}

// bound returns change(j) if the row is current, and otherwise no less.
func (t *changeTable) bound(j int) float32 { return raise(t.norm[j], max(t.power, 1)) }

// rowNorm is the power of a row's sum that obeys the triangle inequality.
func (t *changeTable) rowNorm(row []float32) float32 { return raise(t.sum(row), 1/max(t.power, 1)) }

func (t *changeTable) sum(row []float32) float32 {
	if t.power == 1 {
		return simd.AbsDot(row, t.weights)
	}
	var sum float32
	for x, c := range row {
		sum += t.weights[x] * raise(abs(c), t.power)
	}
	return sum
}

// raise returns x^p, quickly for P = 1.
func raise(x float32, p float64) float32 {
	if p == 1 {
		return x
	}
	return raiseSlowly(x, p)
}

func raiseSlowly(x float32, p float64) float32 {
	if p == 2 {
		return x * x
	}
	return float32(math.Pow(float64(x), p))
}
