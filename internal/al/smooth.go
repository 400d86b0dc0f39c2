package al

import (
	"sync"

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
	// sameImage is the cosine from which two images' features differ only by rounding.
	sameImage = 1 - 1e-5
)

// whiteningRows is the number of images whose neighbours and spread decide the whitening.
const whiteningRows = 2048

// WhitenNeighbours projects unit features like the sample's to unit vectors of at most width
// entries. Neighbours mostly share their answers, so the directions in which they differ (pose,
// light, background) are shrunk, and those in which they agree are stretched.
func WhitenNeighbours(sample Matrix, width int) *Projection {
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
	return &Projection{Axes: axes}
}

// Graph joins each of some images to its nearest neighbours, and spreads their unit features along the joins,
//
//	z = (1 − α) x + α · mean of z over the neighbours,
//
// so that images joined by a dense region come close. It is plain data, and safe for concurrent use.
type Graph struct {
	// Features is x and Spread is z, with a row an image.
	Features Matrix `json:"features"`
	Spread   Matrix `json:"spread"`

	indexOnce sync.Once
	index     *Neighbours
}

// NewGraph keeps x, which must not change.
func NewGraph(x Matrix) *Graph {
	g := &Graph{Features: x, Spread: x}
	joined := make([][]int, x.Rows)
	for i, nearest := range g.Nearest(x, graphNeighbours+1) {
		for _, j := range nearest {
			joined[i] = append(joined[i], j)
			if j != i {
				joined[j] = append(joined[j], i)
			}
		}
	}
	for range smoothingRounds {
		g.Spread = blend(x, g.Spread, joined)
	}
	return g
}

// Nearest is Neighbours.Nearest among the graph's images.
func (g *Graph) Nearest(x Matrix, k int) [][]int {
	g.indexOnce.Do(func() { g.index = NewNeighbours(g.Features) })
	return g.index.Nearest(x, k)
}

// Smoothed returns z at unit length for the graph's own images.
func (g *Graph) Smoothed() Matrix { return g.Spread.resized(g.Spread.Rows, g.Spread.Cols).unitRows() }

// Smooth returns z at unit length for any images. One that is in the graph is recognised, and gets its own z.
func (g *Graph) Smooth(x Matrix) Matrix {
	nearest := g.Nearest(x, graphNeighbours+1)
	z := blend(x, g.Spread, nearest)
	for i, list := range nearest {
		if len(list) > 0 && simd.Dot(x.Row(i), g.Features.Row(list[0])) >= sameImage {
			copy(z.Row(i), g.Spread.Row(list[0]))
		}
	}
	return z.unitRows()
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
