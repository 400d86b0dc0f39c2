package al

import (
	"math"

	"labeler/internal/simd"
)

// narrowCells is the size from which a matrix is too large for the cache, and gets a narrow copy.
const narrowCells = 1 << 21

// narrow is a copy of a matrix in 16-bit fixed point. The pass over the working
// set after one label is bound by memory, and this halves it.
type narrow struct {
	data []int16
	// unit is the value of 1 in each row.
	unit []float32
}

// newNarrow returns nil if a copy would not pay.
func newNarrow(m Matrix) *narrow {
	if m.Rows*m.Cols < narrowCells {
		return nil
	}
	n := &narrow{data: make([]int16, m.Rows*m.Cols), unit: make([]float32, m.Rows)}
	Parallel(m.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			largest := float32(1e-20)
			for _, v := range m.Row(i) {
				if abs(v) > largest {
					largest = abs(v)
				}
			}
			n.unit[i] = largest / math.MaxInt16
			scale, to := 1/n.unit[i], n.data[i*m.Cols:][:m.Cols]
			for d, v := range m.Row(i) {
				to[d] = int16(math.RoundToEven(float64(v * scale)))
			}
		}
	})
	return n
}

// product is Product(a, full), where n is full's narrow copy or nil.
func (n *narrow) product(a, full Matrix) Matrix {
	if n == nil || a.Rows > fewRows || a.Rows == 0 {
		return Product(a, full)
	}
	out := NewMatrix(a.Rows, full.Rows)
	Parallel(full.Rows, 1+(1<<18)/full.Cols, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			for i := range a.Rows {
				out.Data[i*out.Stride+j] = n.unit[j] * simd.DotInt16(a.Row(i), n.data[j*full.Cols:])
			}
		}
	})
	return out
}
