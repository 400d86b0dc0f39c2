package simd

import (
	"math"
	"slices"
)

// Exp replaces each x by e^x, after clamping x to [−87, 88].
func Exp(x []float32) {
	n := whole(len(x))
	active.exp(x[:n])
	expGo(x[n:])
}

// GELU replaces each x by x·Φ(x), with Φ the normal distribution function.
func GELU(x []float32) {
	n := whole(len(x))
	active.gelu(x[:n])
	geluGo(x[n:])
}

// SoftmaxWeights replaces each x by e^(x − max), at least e^−40, and returns the sum, which the
// caller divides by where that is cheapest. It is fast if len(x) is a multiple of 16, so pad
// with −Inf.
func SoftmaxWeights(x []float32) (sum float32) {
	var sums [1]float32
	SoftmaxRows(sums[:], AsMatrix(x, 1, len(x)))
	return sums[0]
}

// SoftmaxRows is [SoftmaxWeights] for each row of m, which has at least one.
func SoftmaxRows(sums []float32, m Matrix) {
	m.mustBe(len(sums), m.Cols)
	kernel := active.softmax
	if m.Cols == 0 || m.Cols != whole(m.Cols) {
		kernel = softmaxGo
	}
	kernel(sums, m.Data, m.Stride, m.Cols)
}

func expGo(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(min(max(v, -87), 88))))
	}
}

func geluGo(x []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

func softmaxGo(sums, x []float32, stride, cols int) {
	for i := range sums {
		row := x[i*stride:][:cols]
		top := slices.Max(row)
		sums[i] = 0
		for j, v := range row {
			row[j] = float32(math.Exp(float64(max(v-top, -40))))
			sums[i] += row[j]
		}
	}
}
