package al

import (
	"slices"

	"labeler/internal/simd"
)

const kmeansRounds = 8

// Centroids returns k centres of the rows of x by spherical k-means. Like the
// features, they have unit length. There must be at least k rows.
func Centroids(x Matrix, k int, seed uint64) Matrix {
	centres := x.Gather(Sample(x.Rows, k, seed))
	for range kmeansRounds {
		sums := NewMatrix(k, x.Cols)
		for i, cell := range closest(x, centres) {
			simd.Axpy(1, x.Row(i), sums.Row(cell))
		}
		for cell := range k {
			if sum := sums.Row(cell); simd.Dot(sum, sum) > 0 {
				Normalize(sum)
				copy(centres.Row(cell), sum)
			}
		}
	}
	return centres
}

// closest returns the centre with the largest dot product for each row of x.
func closest(x, centres Matrix) []int {
	cells := make([]int, x.Rows)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		dots := Product(x.Slice(lo, hi), centres)
		for i := range dots.Rows {
			cells[lo+i] = slices.Index(dots.Row(i), slices.Max(dots.Row(i)))
		}
	})
	return cells
}
