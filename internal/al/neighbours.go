package al

import (
	"math"
	"slices"
)

const (
	// exactNeighbours is the most rows that are searched exhaustively.
	exactNeighbours = 8192
	// probes is the number of cells searched for a query, and rowsPerCentre how many rows train each cell's centre.
	probes        = 8
	rowsPerCentre = 24
)

// Neighbours finds the rows with the largest dot product to a query: exactly among
// a few thousand, and among more by searching only the k-means cells nearest to
// the query. It is safe for concurrent use.
type Neighbours struct {
	centres Matrix
	cells   []cell
}

type cell struct {
	rows []int
	x    Matrix
}

// NewNeighbours indexes the rows of x, which should have unit length.
func NewNeighbours(x Matrix) *Neighbours {
	if x.Rows <= exactNeighbours {
		return &Neighbours{centres: NewMatrix(1, x.Cols), cells: []cell{{rows: Sequence(0, x.Rows), x: x}}}
	}
	count := int(math.Sqrt(float64(x.Rows)))
	n := &Neighbours{centres: Centroids(x.Gather(Sample(x.Rows, count*rowsPerCentre, 0)), count, 0), cells: make([]cell, count)}
	for row, at := range closest(x, n.centres) {
		n.cells[at].rows = append(n.cells[at].rows, row)
	}
	for at := range n.cells {
		n.cells[at].x = x.Gather(n.cells[at].rows)
	}
	return n
}

// Nearest returns up to k rows for each query, the nearest first. A query that is in the index finds itself too.
func (n *Neighbours) Nearest(queries Matrix, k int) [][]int {
	visitors := make([][]int, len(n.cells))
	closeness := Product(queries, n.centres)
	for q := range queries.Rows {
		for _, at := range Best(closeness.Row(q), probes, 0, Any) {
			visitors[at] = append(visitors[at], q)
		}
	}
	nearest := make([][]int, queries.Rows)
	best := make([][]float32, queries.Rows)
	for at, c := range n.cells {
		for block := range slices.Chunk(visitors[at], locateBlock) {
			dots := Product(queries.Gather(block), c.x)
			Parallel(len(block), 128, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					q := block[i]
					nearest[q], best[q] = mergeNearest(nearest[q], best[q], c.rows, dots.Row(i), k)
				}
			})
		}
	}
	return nearest
}

// mergeNearest adds rows to a list of at most k that is sorted by falling dot product.
func mergeNearest(nearest []int, best []float32, rows []int, dots []float32, k int) ([]int, []float32) {
	for i, dot := range dots {
		if len(best) == k {
			if dot <= best[k-1] {
				continue
			}
			nearest = nearest[:k-1]
			best = best[:k-1]
		}
		at := len(best)
		for at > 0 && best[at-1] < dot {
			at--
		}
		nearest = slices.Insert(nearest, at, rows[i])
		best = slices.Insert(best, at, dot)
	}
	return nearest, best
}
