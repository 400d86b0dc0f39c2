package al

import (
	"math/bits"
	"sync"

	"labeler/internal/simd"
)

const (
	// fewRows is the most rows for which a product is bound by memory, so that packing does not pay.
	fewRows = 4
	// productBand and combinationStrip are the rows and the columns that a core takes at a time.
	productBand      = 132
	combinationStrip = 768
	// streams is the number of rows that are read side by side, which the prefetcher can follow.
	streams = 8
	// triangleBlock is the width of the steps in which a triangular matrix's zeros are skipped.
	triangleBlock = 256
)

var packs = sync.Pool{New: func() any { return new(simd.Packed) }}

// scratches holds rows of 2^i numbers at i. Larger ones are seldom wanted, and would only keep their memory.
var scratches [22]sync.Pool

// withScratch lends a matrix of arbitrary numbers. New ones would be much of a server's garbage.
func withScratch(rows, cols int, use func(Matrix)) {
	size := bits.Len(uint(rows * cols))
	if size >= len(scratches) {
		use(NewMatrix(rows, cols))
		return
	}
	scratch, ok := scratches[size].Get().(*Matrix)
	if !ok {
		scratch = new(NewMatrix(1, 1<<size))
	}
	defer scratches[size].Put(scratch)
	use(Matrix(simd.AsMatrix(scratch.Data, rows, cols)))
}

// Product returns a·bᵀ: the dot product of each row of a with each row of b. It uses all cores.
func Product(a, b Matrix) Matrix {
	out := NewMatrix(a.Rows, b.Rows)
	setProduct(out, a, b)
	return out
}

func setProduct(out, a, b Matrix) {
	switch {
	case a.Rows == 0 || b.Rows == 0 || a.Cols == 0:
	case a.Rows <= fewRows:
		eachDot(a, b, out.Data, out.Stride, 1)
	case b.Rows <= fewRows:
		eachDot(b, a, out.Data, 1, out.Stride)
	case a.Rows*4 < b.Rows:
		// Packing b would cost more than transposing the result.
		eachBand(b, a, func(lo, hi int, multiply func(Matrix)) {
			withScratch(hi-lo, a.Rows, func(band Matrix) {
				multiply(band)
				out.Columns(lo, hi).setTransposed(band)
			})
		})
	default:
		eachBand(a, b, func(lo, hi int, multiply func(Matrix)) { multiply(out.Slice(lo, hi)) })
	}
}

// eachDot reads each row of many once, for all the rows of few.
func eachDot(few, many Matrix, out []float32, fewStep, manyStep int) {
	Parallel(many.Rows, 1+(1<<17)/many.Cols, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			for i := range few.Rows {
				out[i*fewStep+j*manyStep] = simd.Dot(few.Row(i), many.Row(j))
			}
		}
	})
}

// eachBand offers, for each band of a's rows, a function that writes that band of a·bᵀ.
func eachBand(a, b Matrix, use func(lo, hi int, multiply func(to Matrix))) {
	packed := packs.Get().(*simd.Packed)
	defer packs.Put(packed)
	packed.Set(simd.Matrix(b))
	Parallel(a.Rows, productBand, func(lo, hi int) {
		use(lo, hi, func(to Matrix) { simd.Mul(simd.Matrix(to), simd.Matrix(a.Slice(lo, hi)), packed, nil) })
	})
}

// Multiply returns a·b.
func Multiply(a, b Matrix) Matrix {
	out := NewMatrix(a.Rows, b.Cols)
	addCombination(out, a, b)
	return out
}

// addCombination adds factors·rows to out.
func addCombination(out, factors, rows Matrix) {
	if out.Rows == 0 || rows.Rows == 0 {
		return
	}
	Parallel(out.Cols, max(combinationStrip, (1<<16)/(out.Rows*rows.Rows)), func(lo, hi int) {
		to := out.Columns(lo, hi)
		from := rows.Columns(lo, hi)
		if out.Rows <= 3*fewRows || rows.Rows <= fewRows {
			inBlocks(rows.Rows, streams, func(first, last int) {
				for i := range to.Rows {
					simd.Combine(to.Row(i), factors.Row(i)[first:last], from.Slice(first, last).Data, from.Stride)
				}
			})
			return
		}
		packed := packs.Get().(*simd.Packed)
		defer packs.Put(packed)
		packed.SetColumns(simd.Matrix(from))
		simd.MulAdd(simd.Matrix(to), simd.Matrix(factors), packed, nil)
	})
}

// triangularProduct returns a·lowerᵀ for a lower triangular matrix.
func triangularProduct(a, lower Matrix) Matrix {
	out := NewMatrix(a.Rows, lower.Rows)
	inBlocks(lower.Rows, triangleBlock, func(lo, hi int) {
		setProduct(out.Columns(lo, hi), a.Columns(0, hi), lower.Slice(lo, hi).Columns(0, hi))
	})
	return out
}

// addTriangularCombination is addCombination for lower triangular rows.
func addTriangularCombination(out, factors, lower Matrix) {
	inBlocks(lower.Rows, triangleBlock, func(lo, hi int) {
		addCombination(out.Columns(0, hi), factors.Columns(lo, hi), lower.Slice(lo, hi).Columns(0, hi))
	})
}
