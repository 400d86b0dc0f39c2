package al

import (
	"context"
	"math"
	"slices"

	"labeler/internal/simd"
)

// View is one description of every image in a pool.
type View struct {
	Name  string
	Width int
	// Row returns image i's features, which the caller must not change.
	Row func(i int) []float32
	// Missing is about how many images have no features in this view yet. Row returns nil for them.
	Missing int
	// Arriving says that some of those are on their way.
	Arriving bool
	// Sentences, if not nil, gives vectors for text in the same space.
	Sentences func(context.Context, []string) ([][]float32, error)
}

// Matrix is a row-major matrix whose row i starts at Data[i*Stride]. Copies share their data.
type Matrix simd.Matrix

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix(simd.NewMatrix(rows, cols)) }

// Row returns row i, without copying it.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// At returns one element.
func (m Matrix) At(i, j int) float32 { return m.Data[i*m.Stride+j] }

// Slice returns rows lo to hi, without copying them.
func (m Matrix) Slice(lo, hi int) Matrix { return Matrix(simd.Matrix(m).RowRange(lo, hi)) }

// Columns returns columns lo to hi, without copying them.
func (m Matrix) Columns(lo, hi int) Matrix { return Matrix(simd.Matrix(m).ColRange(lo, hi)) }

// Gather returns a copy of the listed rows.
func (m Matrix) Gather(rows []int) Matrix {
	out := NewMatrix(len(rows), m.Cols)
	for i, row := range rows {
		copy(out.Row(i), m.Row(row))
	}
	return out
}

// gatherColumns returns a copy of the listed columns.
func (m Matrix) gatherColumns(columns []int) Matrix {
	out := NewMatrix(m.Rows, len(columns))
	for i := range m.Rows {
		from := m.Row(i)
		to := out.Row(i)
		for k, column := range columns {
			to[k] = from[column]
		}
	}
	return out
}

// Transpose returns a transposed copy.
func (m Matrix) Transpose() Matrix {
	out := NewMatrix(m.Cols, m.Rows)
	out.setTransposed(m)
	return out
}

// set works in blocks, since a loop of bare copies cannot be preempted and would hold up the garbage collector, and so every request.
func (m Matrix) set(from Matrix) {
	Parallel(from.Rows, 1+(1<<17)/(from.Cols+1), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(m.Row(i), from.Row(i))
		}
	})
}

func (m Matrix) setTransposed(from Matrix) {
	const cacheLine = 16
	for lo := 0; lo < from.Rows; lo += cacheLine {
		for j := range from.Cols {
			to := m.Row(j)[lo:min(lo+cacheLine, from.Rows)]
			for i := range to {
				to[i] = from.Data[(lo+i)*from.Stride+j]
			}
		}
	}
}

// resized returns a copy that is padded with zeros to the given size.
func (m Matrix) resized(rows, cols int) Matrix {
	out := NewMatrix(rows, cols)
	out.set(m)
	return out
}

// grown pads m with zeros to the given size, in place if it has the room. Like
// append, it leaves what earlier copies of m can see unchanged.
func (m Matrix) grown(rows, cols int) Matrix {
	if cols > m.Stride || rows*m.Stride > len(m.Data) {
		room := func(have, want int) int {
			if want > have && have > 0 {
				return want + want/4 + 16
			}
			return max(have, want)
		}
		m = m.resized(room(max(m.Rows, len(m.Data)/max(m.Stride, 1)), rows), room(m.Stride, cols))
	}
	m.Rows = rows
	m.Cols = cols
	return m
}

// clipped returns m without room for more rows, so that the next growth copies it.
func (m Matrix) clipped() Matrix {
	m.Data = m.Data[:min(m.Rows*m.Stride, len(m.Data))]
	return m
}

// appended returns m with more rows under it, as wide as the wider of the two.
func (m Matrix) appended(more Matrix) Matrix {
	out := m.grown(m.Rows+more.Rows, max(m.Cols, more.Cols))
	out.Slice(m.Rows, out.Rows).set(more)
	return out
}

func (m Matrix) negated() Matrix {
	out := NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		simd.Scale(out.Row(i), -1, m.Row(i))
	}
	return out
}

// minus returns m − other, where other may lack the last columns.
func (m Matrix) minus(other Matrix) Matrix {
	out := m.resized(m.Rows, m.Cols)
	for i := range other.Rows {
		simd.Axpy(-1, other.Row(i), out.Row(i))
	}
	return out
}

// rowMatrix views a vector as a matrix of one row.
func rowMatrix(x []float32) Matrix { return Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x} }

// Normalize scales x to unit length, unless it is zero.
func Normalize(x []float32) {
	if length := sqrt(simd.Dot(x, x)); length > 0 {
		simd.Scale(x, 1/length, x)
	}
}

func gather[T any](from []T, at []int) []T {
	out := make([]T, len(at))
	for k, i := range at {
		out[k] = from[i]
	}
	return out
}

func filled(n int, value float32) []float32 { return slices.Repeat([]float32{value}, n) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
