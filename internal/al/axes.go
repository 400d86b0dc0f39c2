package al

import (
	"math/rand/v2"

	"labeler/internal/simd"
)

// axisRounds is the number of subspace iterations. Only the span matters, and only roughly.
const axisRounds = 3

// principalAxes returns up to k orthonormal rows that span the directions in which the centred rows of x vary most.
func principalAxes(x Matrix, k int) Matrix {
	axes := NewMatrix(min(k, x.Cols), x.Cols)
	if k >= x.Cols {
		for i := range axes.Rows {
			axes.Row(i)[i] = 1
		}
		return axes
	}
	random := rand.New(rand.NewPCG(0, 0))
	for i := range axes.Data {
		axes.Data[i] = float32(random.NormFloat64())
	}
	for range axisRounds {
		axes = Multiply(Product(axes, x), x)
		orthonormalize(axes)
	}
	return axes
}

// orthonormalize is Gram-Schmidt. A row that adds only rounding error to those before it becomes zero.
func orthonormalize(m Matrix) {
	const negligible = 1e-10
	for i := range m.Rows {
		row := m.Row(i)
		Normalize(row)
		// The second pass removes what rounding left in the first.
		for range 2 {
			for j := range i {
				simd.Axpy(-simd.Dot(row, m.Row(j)), m.Row(j), row)
			}
		}
		if simd.Dot(row, row) < negligible {
			clear(row)
		}
		Normalize(row)
	}
}

// columnMeans returns the mean row.
func columnMeans(x Matrix) []float32 {
	sums := make([]float64, x.Cols)
	for i := range x.Rows {
		for d, value := range x.Row(i) {
			sums[d] += float64(value)
		}
	}
	mean := make([]float32, x.Cols)
	for d, sum := range sums {
		mean[d] = float32(sum / float64(max(x.Rows, 1)))
	}
	return mean
}

// less returns a copy of m with a vector taken from every row.
func (m Matrix) less(vector []float32) Matrix {
	out := m.resized(m.Rows, m.Cols)
	for i := range out.Rows {
		simd.Axpy(-1, vector, out.Row(i))
	}
	return out
}

// unitRows normalizes the rows in place, and returns m.
func (m Matrix) unitRows() Matrix {
	for i := range m.Rows {
		Normalize(m.Row(i))
	}
	return m
}

// Summarize projects features like the sample's to unit vectors of at most width entries:
// the leading principal components of the standardised features, and a constant of the
// same typical size. The constant keeps in the direction how far an image is from the mean.
func Summarize(sample Matrix, width int) *Projection {
	mean := columnMeans(sample)
	x := sample.less(mean)
	scales := make([]float32, x.Cols)
	for i := range x.Rows {
		for d, value := range x.Row(i) {
			scales[d] += value * value / float32(x.Rows)
		}
	}
	for d, variance := range scales {
		if variance > 0 {
			scales[d] = 1 / sqrt(variance)
		}
	}
	axes := principalAxes(x.scaleColumns(scales), width-1)
	components := Product(x, axes).Data
	constant := max(sqrt(simd.Dot(components, components)/float32(max(x.Rows, 1))), 1)
	axes.scaleColumns(scales)
	return &Projection{Mean: mean, Axes: axes, Constant: constant}
}

// scaleColumns works in place, and returns m.
func (m Matrix) scaleColumns(scales []float32) Matrix {
	for i := range m.Rows {
		row := m.Row(i)
		for d, scale := range scales {
			row[d] *= scale
		}
	}
	return m
}
