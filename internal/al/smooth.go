package al

import (
	"slices"
	"sync"

	"labeler/internal/simd"
)

const (
	// graphNeighbours is the number of nearest images that each is joined to.
	graphNeighbours = 10
	// neighbourShare is the weight of its neighbours in an image's smoothed features.
	neighbourShare  = 0.9
	smoothingRounds = 10
	// outsiderShare is that weight for a lone image from another collection, whose neighbours are further off.
	outsiderShare = 0.6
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
	// Whole says that the graph has all the images of its collection, so that any other is from another.
	Whole bool `json:"whole"`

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
		g.Spread = blend(x, g.Spread, joined, neighbourShare)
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
	share := float32(neighbourShare)
	if g.Whole {
		share = outsiderShare
	}
	z := blend(x, g.Spread, nearest, share)
	g.recognise(z, x, nearest)
	return z.unitRows()
}

// SmoothTogether is Smooth for images that are also joined to one another, much as if they had been in the graph.
func (g *Graph) SmoothTogether(x Matrix) Matrix {
	own := g.Features.Rows
	nearest := NewNeighbours(g.Features.clipped().appended(x)).Nearest(x, graphNeighbours+1)
	joined := make([][]int, x.Rows)
	for i, list := range nearest {
		for _, j := range list {
			joined[i] = append(joined[i], j)
			if j >= own && j-own != i {
				joined[j-own] = append(joined[j-own], own+i)
			}
		}
	}
	all := g.Spread.clipped().appended(x)
	z := all.Slice(own, all.Rows)
	for range smoothingRounds {
		z.set(blend(x, all, joined, neighbourShare))
		g.recognise(z, x, nearest)
	}
	return z.resized(z.Rows, z.Cols).unitRows()
}

// recognise gives each row of x that is one of the graph's images that image's z.
func (g *Graph) recognise(z, x Matrix, nearest [][]int) {
	for i, list := range nearest {
		at := slices.IndexFunc(list, func(j int) bool { return j < g.Features.Rows })
		if at >= 0 && simd.Dot(x.Row(i), g.Features.Row(list[at])) >= sameImage {
			copy(z.Row(i), g.Spread.Row(list[at]))
		}
	}
}

// blend mixes each row of x with a share of the mean of its listed rows of z.
func blend(x, z Matrix, lists [][]int, share float32) Matrix {
	out := NewMatrix(x.Rows, x.Cols)
	Parallel(x.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			simd.Scale(out.Row(i), 1-share, x.Row(i))
			for _, j := range lists[i] {
				simd.Axpy(share/float32(len(lists[i])), z.Row(j), out.Row(i))
			}
		}
	})
	return out
}
