package landmark

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"labeler/internal/simd"
)

const (
	// sharpness is γ in the kernel k(a, b) = exp(γ·(cos(a, b) − 1)).
	sharpness = 3
	penalty   = 0.2
	// jitter covers the rounding of sums that were taken in float32.
	jitter = 1e-2
	// blockRows is about how many cells are multiplied at a time.
	blockRows = 1024
)

// kernel compares cells with a fixed set of them.
type kernel struct {
	Centres directions

	packing  sync.Once
	floats   *simd.Packed
	integers *simd.PackedInt8
}

// newKernel takes as its centres the cells with the highest claims.
func newKernel(samples []*sample, most int) *kernel {
	type candidate struct {
		claim float64
		row   []int8
	}
	var candidates []candidate
	for _, l := range samples {
		for i, claim := range l.claims {
			candidates = append(candidates, candidate{claim, l.cells.row(i)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.claim, a.claim) })
	count := min(most, len(candidates))
	if count > integerSide {
		count -= count % integerSide
	}
	k := &kernel{Centres: directions{Width: samples[0].cells.Width}}
	for _, c := range candidates[:count] {
		k.Centres.Values = append(k.Centres.Values, c.row...)
	}
	return k
}

// integerSide divides the sides of a matrix that the integer products take.
const integerSide = 64

// of returns k(cell, centre), with a row for each cell.
func (k *kernel) of(cells directions) simd.Matrix {
	k.packing.Do(func() {
		if simd.Int8Suits(k.Centres.Width) && k.Centres.Width%integerSide == 0 && k.Centres.count()%integerSide == 0 {
			k.integers = simd.PackInt8(k.Centres.matrix())
		} else {
			k.floats = simd.Pack(k.Centres.matrix())
		}
	})
	x, out := cells.matrix(), simd.NewMatrix(cells.count(), k.Centres.count())
	simd.Scale(x.Data, sharpness, x.Data)
	bias := slices.Repeat([]float32{-sharpness}, out.Cols)
	if k.integers == nil {
		simd.Mul(out, x, k.floats, bias)
	} else {
		var rounded simd.Quantized
		rounded.Set(x, k.integers)
		simd.MulInt8(out, &rounded, k.integers, bias, false)
	}
	simd.Exp(out.Data)
	return out
}

// moments returns Kᵀ[K T], for the samples' kernel values K and bumps T. It costs cells·centres² operations.
func (k *kernel) moments(samples []*sample) simd.Matrix {
	centres := k.Centres.count()
	sums := simd.NewMatrix(centres, centres+subcells*len(samples[0].pose.At))
	var packed simd.Packed
	for len(samples) > 0 {
		rows, taken := 0, 0
		for ; taken < len(samples) && rows < blockRows; taken++ {
			rows += len(samples[taken].places)
		}
		joined, transposed := simd.NewMatrix(rows, sums.Cols), simd.NewMatrix(centres, rows)
		row := 0
		for _, l := range samples[:taken] {
			values := k.of(l.cells)
			for i, place := range l.places {
				copy(joined.Row(row), values.Row(i))
				l.bumps(joined.Row(row)[centres:], place)
				for j, v := range values.Row(i) {
					transposed.Data[j*rows+row] = v
				}
				row++
			}
		}
		packed.SetColumns(joined)
		simd.MulAdd(sums, transposed, &packed, nil)
		samples = samples[taken:]
	}
	return sums
}

// head maps a cell's features to the points' bumps, by kernel ridge regression on a subset of regressors.
type head struct {
	Kernel *kernel
	// Weights has subcells rows for each point, and a column for each centre.
	Weights []float32

	packing sync.Once
	packed  *simd.Packed
}

// group is the moments of the samples of one fold that answer the same points.
type group struct {
	fold, answered int
	moments        simd.Matrix
}

// solve returns the head with W = (KᵀK + penalty·C)⁻¹ KᵀT, where C holds the kernel values among the centres.
// Each point learns from the groups that answer it.
func (k *kernel) solve(groups []group, among simd.Matrix, points int) (*head, error) {
	centres := k.Centres.count()
	h := &head{Kernel: k, Weights: make([]float32, points*subcells*centres)}
	for first := 0; ; {
		groups = slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return g.answered <= first })
		if len(groups) == 0 {
			return h, nil
		}
		end := slices.MinFunc(groups, func(a, b group) int { return a.answered - b.answered }).answered
		gram, targets := mat.NewSymDense(centres, nil), mat.NewDense(centres, subcells*(end-first), nil)
		for i := range centres {
			row := gram.RawSymmetric().Data[i*centres:][:centres]
			addTo(row, among.Row(i), penalty)
			row[i] += jitter
			for _, g := range groups {
				addTo(row, g.moments.Row(i), 1)
				addTo(targets.RawRowView(i), g.moments.Row(i)[centres+subcells*first:], 1)
			}
		}
		solution, err := solveSymmetric(gram, targets)
		if err != nil {
			return nil, err
		}
		for i := range centres {
			for output, w := range solution.RawRowView(i) {
				h.Weights[(subcells*first+output)*centres+i] = float32(w)
			}
		}
		first = end
	}
}

func addTo(dst []float64, values []float32, times float64) {
	for i := range dst {
		dst[i] += times * float64(values[i])
	}
}

// solveSymmetric overwrites b. It raises the diagonal where cells are so alike that rounding makes the matrix indefinite.
func solveSymmetric(a *mat.SymDense, b *mat.Dense) (*mat.Dense, error) {
	for extra := 10 * jitter; extra < 1e4; extra *= 10 {
		// mat.Cholesky would also estimate the condition number, which takes nearly as long again.
		symmetric := a.RawSymmetric()
		symmetric.Data = slices.Clone(symmetric.Data)
		if factor, ok := lapack64.Potrf(symmetric); ok {
			lapack64.Potrs(factor, b.RawMatrix())
			return b, nil
		}
		for i := range a.SymmetricDim() {
			a.SetSym(i, i, a.At(i, i)+extra)
		}
	}
	return nil, errors.New("landmark: the features' moments are not positive definite")
}

// peaks returns the candidates for each point.
func (h *head) peaks(s *sight) [][]peak {
	centres := h.Kernel.Centres.count()
	outputs := len(h.Weights) / centres
	h.packing.Do(func() { h.packed = simd.Pack(simd.AsMatrix(h.Weights, outputs, centres)) })
	maps := simd.NewMatrix(s.cells.count(), outputs)
	simd.Mul(maps, h.Kernel.of(s.cells), h.packed, nil)
	peaks := make([][]peak, outputs/subcells)
	for k := range peaks {
		peaks[k] = heatMap{maps, s.grid, k}.peaks()
	}
	return peaks
}
