package al

import (
	"math"
	"slices"

	"labeler/internal/simd"
)

const (
	// eagerCells is the size up to which the whole table is updated for every choice.
	eagerCells = 1 << 23
	// powerCost is about how much longer a sum takes when P is not 1.
	powerCost = 16
	// maxPending is the number of deferred updates at which a larger table is updated.
	maxPending = 48
	// alignment is the cosine between an updated row and its updates that an estimate allows for.
	alignment = 0.12
)

// changeTable gives each candidate j's sum over the reference images x in [L] eq. 2,
//
//	change(j) = Σ_x weight(x) |c(x,j)|^P.
//
// It keeps c(candidates, reference), which each label lowers by f fᵀ, and updates
// and sums a row in one visit. A large table puts that off: it estimates each sum
// generously, and brings up to date only the rows whose estimate could win.
type changeTable struct {
	reference  []int
	covariance Matrix
	weights    []float32
	power      float64
	// lazy lets rows fall behind.
	lazy bool
	// pending holds the deferred factors f over the candidates, and pendingReference −f over the reference.
	pending, pendingReference Matrix
	// applied counts the deferred updates that each row has had.
	applied []uint8
	// norm is each row's norm when it was last summed, and drift the sum of the squared norms of its updates since.
	norm, drift []float32
}

func newChangeTable(process Process, work points, candidates int, reference []int) *changeTable {
	return &changeTable{
		reference:  reference,
		covariance: process.covariance(work, work.gather(reference)).Slice(0, candidates),
		pending:    NewMatrix(maxPending, candidates).Slice(0, 0),
		norm:       make([]float32, candidates),
		drift:      make([]float32, candidates),
		applied:    make([]uint8, candidates),
	}
}

// weigh readies the table for a choice. New weights void the estimates, so every row is summed afresh.
func (t *changeTable) weigh(weights []float32, power float64) {
	if power != t.power || !slices.Equal(weights, t.weights) {
		t.weights = slices.Clone(weights)
		t.power = power
		cells := len(t.norm) * len(t.reference)
		t.lazy = cells > eagerCells || power != 1 && power != 2 && cells > eagerCells/powerCost
		t.flush()
	} else if !t.lazy && t.pending.Rows > 0 {
		t.flush()
	}
}

// subtract notes an update, with a row of factor a label.
func (t *changeTable) subtract(factor Matrix) {
	onReference := factor.gatherColumns(t.reference).negated()
	t.pending = t.pending.appended(factor.Columns(0, len(t.norm)))
	t.pendingReference = t.pendingReference.appended(onReference)
	if t.pending.Rows >= maxPending {
		t.flush()
		return
	}
	for k := range factor.Rows {
		length := t.rowNorm(onReference.Row(k))
		drift := t.drift
		for j, f := range factor.Row(k)[:len(drift)] {
			drift[j] += length * length * f * f
		}
	}
}

// flush applies all deferred updates, and sums every row while it is in the cache.
func (t *changeTable) flush() {
	var terms *simd.Packed
	if t.pending.Rows > fewRows {
		terms = new(simd.Packed)
		terms.SetColumns(simd.Matrix(t.pendingReference))
	}
	Parallel(len(t.norm), 12*(1+(1<<12)/len(t.reference)), func(lo, hi int) {
		band := t.covariance.Slice(lo, hi)
		factors := t.pending.Columns(lo, hi).Transpose()
		for j := lo; j < hi; j++ {
			clear(factors.Row(j - lo)[:t.applied[j]])
		}
		if terms != nil {
			simd.MulAdd(simd.Matrix(band), simd.Matrix(factors), terms, nil)
			factors = factors.Columns(0, 0)
		}
		for j := lo; j < hi; j++ {
			t.settle(j, factors.Row(j-lo))
		}
	})
	clear(t.applied)
	t.pending.Rows = 0
	t.pendingReference.Rows = 0
}

// refresh brings some rows up to date.
func (t *changeTable) refresh(rows []int) {
	Parallel(len(rows), 1+(1<<15)/len(t.reference), func(lo, hi int) {
		var factors []float32
		for _, j := range rows[lo:hi] {
			if t.current(j) {
				continue
			}
			factors = factors[:0]
			for k := int(t.applied[j]); k < t.pending.Rows; k++ {
				factors = append(factors, t.pending.Data[k*t.pending.Stride+j])
			}
			t.settle(j, factors)
		}
	})
}

// settle applies the last len(factors) deferred updates to a row, and sums it.
func (t *changeTable) settle(j int, factors []float32) {
	row := t.covariance.Row(j)
	terms := t.pendingReference.Slice(t.pending.Rows-len(factors), t.pending.Rows)
	simd.Combine(row, factors, terms.Data, terms.Stride)
	t.norm[j] = t.rowNorm(row)
	t.drift[j] = 0
	t.applied[j] = uint8(t.pending.Rows)
}

func (t *changeTable) current(j int) bool { return int(t.applied[j]) == t.pending.Rows }

// estimate returns change(j) if the row is current, and otherwise seldom less. An update
// removes a component from a row, so its norm shrinks about as Pythagoras says.
func (t *changeTable) estimate(j int) float32 {
	norm := t.norm[j]
	drift := t.drift[j]
	if left := norm*norm - drift; left > 0 {
		return raise(sqrt(left)+alignment*sqrt(drift), t.power)
	}
	return raise(norm, t.power)
}

func (t *changeTable) rowNorm(row []float32) float32 { return raise(t.sum(row), 1/t.power) }

func (t *changeTable) sum(row []float32) float32 {
	switch t.power {
	case 1:
		return simd.AbsDot(row, t.weights)
	case 2:
		return simd.SquareDot(row, t.weights)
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
