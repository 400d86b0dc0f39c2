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
	// data has rows of width entries, and zero rows up to a multiple of four.
	data  []int16
	width int
	// unit is the value of 1 in each row.
	unit []float32
}

// newNarrow returns nil if a copy would not pay.
func newNarrow(m Matrix) *narrow {
	if m.Rows*m.Cols < narrowCells {
		return nil
	}
	return rounded(m)
}

// rounded makes rows as long as they can be while the product of two fits in 32 bits.
func rounded(m Matrix) *narrow {
	const longest = 45_000
	rows := (m.Rows + 3) &^ 3
	width := simd.Padded(m.Cols)
	n := &narrow{data: make([]int16, rows*width), width: width, unit: make([]float32, rows)}
	Parallel(m.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := m.Row(i)
			largest := float32(1e-20)
			for _, v := range row {
				if abs(v) > largest {
					largest = abs(v)
				}
			}
			n.unit[i] = max(largest/math.MaxInt16, sqrt(simd.Dot(row, row))/longest)
			scale := 1 / n.unit[i]
			to := n.data[i*width:][:len(row)]
			for d, v := range row {
				to[d] = int16(math.RoundToEven(float64(v * scale)))
			}
		}
	})
	return n
}

// product is Product(a, full), where n is full's narrow copy or nil.
func (n *narrow) product(a, full Matrix) Matrix {
	if n == nil || a.Rows > 2*fewRows || a.Rows == 0 {
		return Product(a, full)
	}
	queries := rounded(a)
	out := NewMatrix(a.Rows, full.Rows)
	Parallel(len(n.unit), 4*(1+(1<<17)/n.width), func(lo, hi int) {
		var dots [4]int32
		quarter := (hi - lo) / 4
		for first := lo; first < lo+quarter; first++ {
			for i := range a.Rows {
				simd.DotsInt16(&dots, queries.data[i*n.width:][:n.width], n.data[first*n.width:], quarter*n.width)
				for k, dot := range dots {
					if j := first + k*quarter; j < out.Cols {
						out.Data[i*out.Stride+j] = float32(dot) * n.unit[j] * queries.unit[i]
					}
				}
			}
		}
	})
	return out
}
