package simd

import "math"

// Combine adds Σ factors[k]·(row k) to dst, in one pass over dst. Row k starts at rows[k·stride].
func Combine(dst, factors, rows []float32, stride int) {
	if len(factors) == 0 {
		return
	}
	Matrix{Data: rows, Rows: len(factors), Cols: len(dst), Stride: stride}.mustBe(len(factors), len(dst))
	n := whole(len(dst))
	active.combine(dst[:n], factors, rows, stride)
	if n < len(dst) {
		combineGo(dst[n:], factors, rows[n:], stride)
	}
}

// AbsDot returns Σ |x[i]|·y[i]. y is at least as long as x.
func AbsDot(x, y []float32) float32 {
	n := whole(len(x))
	return active.absDot(x[:n], y[:n]) + absDotGo(x[n:], y[n:len(x)])
}

// DotInt16 returns Σ x[i]·y[i]. y is at least as long as x.
func DotInt16(x []float32, y []int16) float32 {
	n := whole(len(x))
	return active.dotInt16(x[:n], y[:n]) + dotInt16Go(x[n:], y[n:len(x)])
}

func combineGo(dst, factors, rows []float32, stride int) {
	for k, factor := range factors {
		axpyGo(factor, rows[k*stride:][:len(dst)], dst)
	}
}

func absDotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += math.Float32frombits(math.Float32bits(v)&^(1<<31)) * y[i]
	}
	return sum
}

func dotInt16Go(x []float32, y []int16) (sum float32) {
	for i, v := range x {
		sum += v * float32(y[i])
	}
	return sum
}
