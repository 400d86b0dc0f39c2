package foreground

import (
	"image"
	"math"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/simd"
)

// patchCells describes a frame by the encoder's final patch tokens, which ignore light and weather.
func patchCells(e encoder.Embedding) grid {
	cells := simd.NewMatrix(e.Patches.Rows, e.Patches.Cols)
	for i := range cells.Rows {
		copy(cells.Row(i), e.Patches.Row(i))
		al.Normalize(cells.Row(i))
	}
	return grid{e.Grid, cells}
}

const (
	// cellSide is that of a cell of pixels.
	cellSide = 8
	// grain is the contrast, in natural logarithms, that counts as noise. A cell with less is much like any other such.
	grain = 0.04
	// darkness is added to each level before its logarithm is taken, so that the noise of a dark frame is not magnified.
	darkness = 24
)

var logarithms = func() (table [256]float32) {
	for level := range table {
		table[level] = float32(math.Log(float64(level + darkness)))
	}
	return table
}()

// pixelCells describes a frame by the local contrast of its pixels, which shows things far smaller than a patch.
// The last entry of a cell says how flat it is.
func pixelCells(img *image.NRGBA) grid {
	const area = cellSide * cellSide
	size := pixelGrid(img.Rect.Size())
	cells := simd.NewMatrix(size.X*size.Y, 3*area)
	for cell := range cells.Rows {
		corner, vector := cellCorner(cell, size, img.Rect.Size()), cells.Row(cell)
		for channel := range 3 {
			values := vector[channel*area:][:area]
			var sum float32
			for y := range cellSide {
				line := img.Pix[img.PixOffset(corner.X, corner.Y+y)+channel:]
				for x := range cellSide {
					values[y*cellSide+x] = logarithms[line[4*x]]
					sum += values[y*cellSide+x]
				}
			}
			for i := range values {
				values[i] -= sum / area
			}
		}
		vector[len(vector)-1] = grain * float32(math.Sqrt(3*area))
		al.Normalize(vector)
	}
	return grid{size, cells}
}

func pixelGrid(pixels image.Point) image.Point {
	return pixels.Add(image.Pt(cellSide-1, cellSide-1)).Div(cellSide)
}

// cellCorner moves the last cells of a row or a column back, so that they end with the image.
func cellCorner(cell int, size, pixels image.Point) image.Point {
	return image.Pt(min(cell%size.X*cellSide, pixels.X-cellSide), min(cell/size.X*cellSide, pixels.Y-cellSide))
}

// textured says that a cell of pixels has more contrast than grain.
func textured(cell []float32) bool { return cell[len(cell)-1] < math.Sqrt2/2 }

// monochrome says that a frame has no colour, as those taken by infrared light have none.
func monochrome(img *image.NRGBA) bool {
	const levels, share = 8, 50
	coloured := 0
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if max(p[0], p[1], p[2])-min(p[0], p[1], p[2]) > levels {
			coloured++
		}
	}
	// A logo may be in colour.
	return coloured < len(img.Pix)/4/share
}
