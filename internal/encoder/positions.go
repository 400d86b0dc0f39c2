package encoder

import (
	"image"
	"math"

	"labeler/internal/simd"
)

// resizePositions fits the square table of position vectors to a grid of patches.
func resizePositions(table simd.Matrix, grid image.Point) simd.Matrix {
	side := int(math.Sqrt(float64(table.Rows - 1)))
	out := simd.NewMatrix(1+grid.X*grid.Y, table.Cols)
	copy(out.Row(0), table.Row(0))
	for y := range grid.Y {
		for x := range grid.X {
			for _, down := range cubicTaps(y, grid.Y, side) {
				for _, across := range cubicTaps(x, grid.X, side) {
					simd.Axpy(down.weight*across.weight, table.Row(1+down.index*side+across.index), out.Row(1+y*grid.X+x))
				}
			}
		}
	}
	return out
}

type tap struct {
	index  int
	weight float32
}

// cubicTaps returns the sources of sample i of n, taken from size samples by PyTorch's bicubic
// rule: Keys' kernel with a = −0.75, no antialiasing, corners not aligned.
func cubicTaps(i, n, size int) (taps [4]tap) {
	const a = -0.75
	centre := (float64(i)+0.5)*float64(size)/float64(n) - 0.5
	for j := range taps {
		index := int(math.Floor(centre)) - 1 + j
		d := math.Abs(centre - float64(index))
		weight := ((a+2)*d-(a+3))*d*d + 1
		if d > 1 {
			weight = a * (((d-5)*d+8)*d - 4)
		}
		taps[j] = tap{min(max(index, 0), size-1), float32(weight)}
	}
	return taps
}
