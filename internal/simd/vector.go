package simd

import "math"

// Dot returns Σ x[i]·y[i]. y is at least as long as x.
func Dot(x, y []float32) float32 {
	n := whole(len(x))
	return active.dot(x[:n], y[:n]) + dotGo(x[n:], y[n:len(x)])
}

// Axpy adds alpha·x to y, which is at least as long.
func Axpy(alpha float32, x, y []float32) {
	n := whole(len(x))
	active.axpy(alpha, x[:n], y[:n])
	axpyGo(alpha, x[n:], y[n:len(x)])
}

// AxpyRows adds alpha·x to each row of m, whose length is a multiple of 16.
func AxpyRows(alpha float32, x []float32, m Matrix) {
	mustDivide(block, m.Cols)
	axpy, x := active.axpy, x[:m.Cols]
	for i := range m.Rows {
		axpy(alpha, x, m.Row(i))
	}
}

// Scale sets dst to alpha·x. They may be the same slice.
func Scale(dst []float32, alpha float32, x []float32) {
	n := whole(len(x))
	active.scale(dst[:n], alpha, x[:n])
	scaleGo(dst[n:len(x)], alpha, x[n:])
}

// LayerNorm sets dst to gain·(x − mean)/√(variance + epsilon) + bias. dst may be x.
func LayerNorm(dst, x, gain, bias []float32, epsilon float32) {
	n := len(x)
	kernel := active.layerNorm
	if n != whole(n) {
		kernel = layerNormGo
	}
	kernel(dst[:n], x, gain[:n], bias[:n], epsilon)
}

func dotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func axpyGo(alpha float32, x, y []float32) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

func scaleGo(dst []float32, alpha float32, x []float32) {
	for i, v := range x {
		dst[i] = alpha * v
	}
}

func layerNormGo(dst, x, gain, bias []float32, epsilon float32) {
	var mean, variance float32
	for _, v := range x {
		mean += v
	}
	mean /= float32(len(x))
	for _, v := range x {
		variance += (v - mean) * (v - mean)
	}
	factor := float32(1 / math.Sqrt(float64(variance/float32(len(x))+epsilon)))
	for i, v := range x {
		dst[i] = gain[i]*(v-mean)*factor + bias[i]
	}
}
