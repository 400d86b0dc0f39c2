package al

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// inverseRoot returns L⁻¹, where LLᵀ = a + noise·I. It reads only a's lower triangle.
func inverseRoot(a Matrix, noise float32) Matrix {
	inverse := NewMatrix(a.Rows, a.Rows).Slice(0, 0)
	inBlocks(a.Rows, observeBlock, func(lo, hi int) {
		inverse.Cols = lo
		basis := triangularProduct(a.Slice(lo, hi).Columns(0, lo), inverse)
		among := a.Slice(lo, hi).Columns(lo, hi).minus(Product(basis, basis))
		inverse = inverse.appended(nextRows(inverse, basis, smallInverseRoot(among, diagonal(among), noise)))
	})
	return inverse
}

// nextRows returns the rows that L⁻¹ gains when the matrix gains rows k. It takes
// their basis L⁻¹k, and the inverse root of what the earlier rows leave unexplained.
func nextRows(inverse, basis, whitener Matrix) Matrix {
	before := inverse.Rows
	after := inverse.Rows + basis.Rows
	weights := NewMatrix(basis.Rows, before)
	addTriangularCombination(weights, basis, inverse)
	rows := NewMatrix(basis.Rows, after)
	addCombination(rows.Columns(0, before), whitener.negated(), weights)
	rows.Columns(before, after).set(whitener)
	return rows
}

// smallInverseRoot is inverseRoot in float64, with the diagonal given apart. No pivot is truly below
// the noise, so one that rounding puts there is raised, where a general factorisation would give up.
func smallInverseRoot(covariance Matrix, variance []float32, noise float32) Matrix {
	n := covariance.Rows
	root := make([]float64, n*n)
	inverse := make([]float64, n*n)
	out := NewMatrix(n, n)
	for i := range n {
		row := root[i*n:][:i+1]
		for j := range i {
			row[j] = (float64(covariance.At(i, j)) - floats.Dot(row[:j], root[j*n:][:j])) / root[j*n+j]
		}
		row[i] = math.Sqrt(max(float64(variance[i])-floats.Dot(row[:i], row[:i]), 0) + float64(noise))

		solved := inverse[i*n:][:i+1]
		solved[i] = 1
		for j := range i {
			floats.AddScaled(solved[:j+1], -row[j], inverse[j*n:][:j+1])
		}
		for j := range solved {
			solved[j] /= row[i]
			out.Row(i)[j] = float32(solved[j])
		}
	}
	return out
}

// inverse returns (a + noise·I)⁻¹ for a positive semi-definite a, of which it reads the lower triangle.
func inverse(a Matrix, noise float32) Matrix {
	root := inverseRoot(a, noise)
	out := NewMatrix(a.Rows, a.Rows)
	addTriangularCombination(out, root.Transpose(), root)
	return out
}

func diagonal(m Matrix) []float32 {
	d := make([]float32, m.Rows)
	for i := range d {
		d[i] = m.At(i, i)
	}
	return d
}
