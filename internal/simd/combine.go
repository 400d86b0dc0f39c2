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

// SquareDot returns Σ x[i]²·y[i]. y is at least as long as x.
func SquareDot(x, y []float32) float32 {
	n := whole(len(x))
	return active.squareDot(x[:n], y[:n]) + squareDotGo(x[n:], y[n:len(x)])
}

// DotsInt16 sets dst to the dot products of x with the four rows that start at y[0], y[stride] and so on.
// Memory serves four distant rows faster than one. The length of x is [Padded], and no result may overflow.
func DotsInt16(dst *[4]int32, x, y []int16, stride int) {
	if len(x) != whole(len(x)) || stride < 0 || len(y) < 3*stride+len(x) {
		panic("simd: row lengths do not match")
	}
	active.dotsInt16(dst, x, y, stride)
}

func combineGo(dst, factors, rows []float32, stride int) {
	for k, factor := range factors {
		axpyGo(factor, rows[k*stride:][:len(dst)], dst)
	}
}

func squareDotGo(x, y []float32) (sum float32) {
	for i, value := range x {
		sum += value * value * y[i]
	}
	return sum
}

func absDotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += math.Float32frombits(math.Float32bits(v)&^(1<<31)) * y[i]
	}
	return sum
}

func dotsInt16Go(dst *[4]int32, x, y []int16, stride int) {
	for k := range dst {
		var sum int32
		for i, v := range y[k*stride:][:len(x)] {
			sum += int32(v) * int32(x[i])
		}
		dst[k] = sum
	}
}
