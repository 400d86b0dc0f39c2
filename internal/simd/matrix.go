package simd

import (
	"iter"
	"unsafe"
)

// Matrix is a row-major view of float32 values. Row i starts at Data[i·Stride].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a zero matrix that starts on a cache line.
func NewMatrix(rows, cols int) Matrix { return AsMatrix(aligned[float32](rows*cols), rows, cols) }

// AsMatrix views data as rows that follow each other without a gap.
func AsMatrix(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// RowRange views rows [from, to).
func (m Matrix) RowRange(from, to int) Matrix {
	m.Data, m.Rows = m.Data[min(from*m.Stride, len(m.Data)):], to-from
	return m
}

// Bands yields the rows some at a time, each band with the index of its first row.
func (m Matrix) Bands(rows int) iter.Seq2[int, Matrix] {
	return func(yield func(int, Matrix) bool) {
		for from := 0; from < m.Rows; from += rows {
			if !yield(from, m.RowRange(from, min(from+rows, m.Rows))) {
				return
			}
		}
	}
}

// ColRange views columns [from, to).
func (m Matrix) ColRange(from, to int) Matrix {
	m.Data, m.Cols = m.Data[min(from, len(m.Data)):], to-from
	return m
}

// Bytes views numbers as the bytes that hold them. Every supported processor is little-endian.
func Bytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

const mismatch = "simd: matrix shapes do not match"

// mustBe panics unless m has this shape and the data for it: assembly checks no bounds.
func (m Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 || rows > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic(mismatch)
	}
}

// aligned returns n zeros that start on a cache line, so that no vector straddles two.
func aligned[T any](n int) []T {
	const line = 64
	size := int(unsafe.Sizeof(*new(T)))
	data := make([]T, n+line/size)
	skip := int(-uintptr(unsafe.Pointer(&data[0]))%line) / size //nolint:gosec // The address is only read.
	return data[skip : skip+n]
}

// resized returns n elements of any value, in data's memory if they fit.
func resized[T any](data []T, n int) []T {
	if cap(data) < n {
		return aligned[T](n)
	}
	return data[:n]
}
