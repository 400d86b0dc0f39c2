package al

import (
	"labeler/internal/simd"
)

const (
	// graphNeighbours is the number of nearest images that each is joined to.
	graphNeighbours = 10
	// neighbourShare is the weight of its neighbours in an image's smoothed features.
	neighbourShare  = 0.9
	smoothingRounds = 10
	// whiteningRidge, relative to the mean variance between neighbours, bounds how far a direction is stretched.
	whiteningRidge = 0.1
)

// whiteningRows is the number of images whose neighbours and spread decide the whitening.
const whiteningRows = 2048

// WhitenNeighbours returns a map from unit features like the sample's to unit vectors of at most width
// entries. Neighbours mostly share their answers, so the directions in which they differ (pose,
// light, background) are shrunk, and those in which they agree are stretched.
func WhitenNeighbours(sample Matrix, width int) func(Matrix) Matrix {
	some := Sample(sample.Rows, whiteningRows, 0)
	axes := principalAxes(sample.Gather(some), width)
	x := Product(sample, axes).unitRows()
	differences := NewMatrix(len(some)*(graphNeighbours+1), x.Cols)
	for i, nearest := range NewNeighbours(x).Nearest(x.Gather(some), graphNeighbours+1) {
		for k, j := range nearest {
			difference := differences.Row(i*(graphNeighbours+1) + k)
			copy(difference, x.Row(some[i]))
			simd.Axpy(-1, x.Row(j), difference)
		}
	}
	scatter := Multiply(differences.Transpose(), differences)
	// The start keeps the ridge above zero where all neighbours are copies.
	total := float32(1e-3)
	for _, variance := range diagonal(scatter) {
		total += variance
	}
	axes = Multiply(inverseRoot(scatter, whiteningRidge*total/float32(x.Cols)), axes)
	return func(x Matrix) Matrix { return Product(x, axes).unitRows() }
}

// Smooth spreads unit features along the graph that joins each image to its nearest neighbours,
//
//	z = (1 − α) x + α · mean of z over the neighbours,
//
// so that images joined by a dense region come close. It returns z at unit length, and a map that
// smooths further images by their nearest among these.
func Smooth(x Matrix) (Matrix, func(Matrix) Matrix) {
	index := NewNeighbours(x)
	nearest := index.Nearest(x, graphNeighbours+1)
	joined := make([][]int, x.Rows)
	for i, list := range nearest {
		for _, j := range list {
			joined[i], joined[j] = append(joined[i], j), append(joined[j], i)
		}
	}
	z := x
	for range smoothingRounds {
		z = blend(x, z, joined)
	}
	return z.resized(z.Rows, z.Cols).unitRows(), func(further Matrix) Matrix {
		return blend(further, z, index.Nearest(further, graphNeighbours+1)).unitRows()
	}
}

// blend mixes each row of x with the mean of its listed rows of z.
func blend(x, z Matrix, lists [][]int) Matrix {
	out := NewMatrix(x.Rows, x.Cols)
	Parallel(x.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			simd.Scale(out.Row(i), 1-neighbourShare, x.Row(i))
			for _, j := range lists[i] {
				simd.Axpy(neighbourShare/float32(len(lists[i])), z.Row(j), out.Row(i))
			}
		}
	})
	return out
}
