package foreground

import (
	"image"
	"slices"

	"labeler/internal/simd"
)

// grid describes a frame by a vector of unit length for each cell, in reading order.
type grid struct {
	size  image.Point
	cells simd.Matrix
}

// references holds what some frames of one camera showed in each cell.
type references struct {
	size   image.Point
	frames int
	// Each cell has a row a frame: in bytes where the processor can multiply those, and otherwise in floats.
	bytes  []*simd.PackedInt8
	floats []simd.Packed
}

// notAReference is the place among the references of any other frame.
const notAReference = -1

// newReferences takes at least two grids of one size.
func newReferences(grids []grid) *references {
	r := &references{size: grids[0].size, frames: len(grids)}
	cells, width := grids[0].cells.Rows, grids[0].cells.Cols
	seen := simd.NewMatrix(simd.Padded(len(grids)), width)
	for cell := range cells {
		for i, g := range grids {
			copy(seen.Row(i), g.cells.Row(cell))
		}
		if simd.Int8Suits(width) {
			r.bytes = append(r.bytes, simd.PackInt8(seen))
		} else {
			r.floats = append(r.floats, simd.Packed{})
			r.floats[cell].Set(seen)
		}
	}
	return r
}

// novelty returns, for each cell of a frame, 1 minus its rank-th highest cosine to the references' same cell.
// If shifts are given, a reference's cell that lies so far off may stand in. The reference own is the frame itself.
func (r *references) novelty(frame grid, own, rank int, shifts ...image.Point) []float32 {
	shifts = append([]image.Point{{}}, shifts...)
	best := simd.NewMatrix(frame.cells.Rows, simd.Padded(r.frames))
	queries := simd.NewMatrix(len(shifts), frame.cells.Cols)
	cosines := simd.NewMatrix(len(shifts), best.Cols)
	var rounded simd.Quantized
	for cell := range frame.cells.Rows {
		for i, shift := range shifts {
			copy(queries.Row(i), frame.cells.Row(r.shifted(cell, shift)))
		}
		r.multiply(cosines, queries, cell, &rounded)
		for i, shift := range shifts {
			row := best.Row(r.shifted(cell, shift))
			for k, cosine := range cosines.Row(i) {
				row[k] = max(row[k], cosine)
			}
		}
	}
	novelty := make([]float32, best.Rows)
	for cell := range novelty {
		row := best.Row(cell)
		if own != notAReference {
			row[own] = 0
		}
		novelty[cell] = max(1-highest(row, rank), 0)
	}
	return novelty
}

// shifted stops at the edge of the grid.
func (r *references) shifted(cell int, shift image.Point) int {
	x := min(max(cell%r.size.X+shift.X, 0), r.size.X-1)
	y := min(max(cell/r.size.X+shift.Y, 0), r.size.Y-1)
	return y*r.size.X + x
}

func (r *references) multiply(cosines, queries simd.Matrix, cell int, rounded *simd.Quantized) {
	if r.floats != nil {
		simd.Mul(cosines, queries, &r.floats[cell], nil)
		return
	}
	rounded.Set(queries, r.bytes[cell])
	simd.MulInt8(cosines, rounded, r.bytes[cell], nil, false)
}

// highest returns the rank-th highest of some values that are not negative, counting from 1. It spoils them.
func highest(values []float32, rank int) float32 {
	top := values[:min(rank, len(values))]
	slices.Sort(top)
	for _, value := range values[len(top):] {
		if value <= top[0] {
			continue
		}
		top[0] = value
		for i := 1; i < len(top) && top[i-1] > top[i]; i++ {
			top[i-1], top[i] = top[i], top[i-1]
		}
	}
	return top[0]
}
