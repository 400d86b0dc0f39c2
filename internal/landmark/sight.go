package landmark

import (
	"context"
	"image"
	"math"
	"slices"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/simd"
)

const (
	// wholeCells is about how many cells a whole image is cut into.
	wholeCells = 768
	// denseBlocks is how many of the encoder's blocks describe a cell.
	denseBlocks = 2
)

// sight is what the encoder made of one view of an image. It takes under a megabyte, and never changes.
type sight struct {
	view view
	// size is the image's full size.
	size image.Point
	grid image.Point
	// cells has a row for each cell, in reading order.
	cells directions
	grey  greyImage
}

func wholeGrid(size image.Point) image.Point {
	return image.Pt(encoder.InputSize(size.X, size.Y, wholeCells)).Div(encoder.PatchSize)
}

// seeWhole describes all of a picture, whose full size may be larger than its own.
func seeWhole(ctx context.Context, enc *encoder.Model, picture *imagefile.Picture, size image.Point) (*sight, error) {
	grid := wholeGrid(size)
	input, err := picture.Resized(ctx, grid.X*encoder.PatchSize, grid.Y*encoder.PatchSize)
	if err != nil {
		return nil, err
	}
	return describe(enc, input, wholeView(size, grid), size), nil
}

func (s scene) see(enc *encoder.Model, v view, grid image.Point) *sight {
	return describe(enc, s.render(v, grid), v, s.size)
}

// describe runs two thirds of the encoder. Middle blocks know what a part is, and still where it is.
func describe(enc *encoder.Model, input *image.NRGBA, v view, size image.Point) *sight {
	blocks := enc.Dense(input, enc.Depth()/2, enc.Depth()*2/3)
	grid := input.Rect.Size().Div(encoder.PatchSize)
	for _, block := range blocks {
		centre(block)
		addSurroundings(block, grid)
	}
	return &sight{view: v, size: size, grid: grid, cells: quantise(blocks), grey: greyOf(input)}
}

// centre takes away what all cells share, such as the lighting, and gives each unit length.
func centre(tokens simd.Matrix) {
	mean := make([]float32, tokens.Cols)
	for i := range tokens.Rows {
		simd.Axpy(1/float32(tokens.Rows), tokens.Row(i), mean)
	}
	for i := range tokens.Rows {
		simd.Axpy(-1, mean, tokens.Row(i))
		normalise(tokens.Row(i))
	}
}

// addSurroundings blends each cell with its neighbours, since a paw is told from another by what lies around it.
func addSurroundings(tokens simd.Matrix, grid image.Point) {
	const share = 0.1
	own := simd.AsMatrix(slices.Clone(tokens.Data), tokens.Rows, tokens.Cols)
	for cell := range tokens.Rows {
		x, y := cell%grid.X, cell/grid.X
		for v := max(y-1, 0); v <= min(y+1, grid.Y-1); v++ {
			for u := max(x-1, 0); u <= min(x+1, grid.X-1); u++ {
				simd.Axpy(share, own.Row(v*grid.X+u), tokens.Row(cell))
			}
		}
		normalise(tokens.Row(cell))
	}
}

func normalise(row []float32) {
	simd.Scale(row, float32(1/math.Sqrt(float64(simd.Dot(row, row))+1e-12)), row)
}

// directions holds the directions of vectors, a byte a value.
type directions struct {
	Width  int
	Values []int8
}

// quantise joins the blocks side by side. Their rows have unit length, and few values stand far out.
func quantise(blocks []simd.Matrix) directions {
	f := directions{Width: len(blocks) * blocks[0].Cols}
	f.Values = make([]int8, 0, f.Width*blocks[0].Rows)
	gain := float32(math.MaxInt8 * max(1, math.Sqrt(float64(blocks[0].Cols))/10))
	for cell := range blocks[0].Rows {
		for _, block := range blocks {
			for _, v := range block.Row(cell) {
				rounded := int32(v*gain+1024.5) - 1024
				f.Values = append(f.Values, int8(max(-math.MaxInt8, min(rounded, math.MaxInt8))))
			}
		}
	}
	return f
}

func (f directions) count() int { return len(f.Values) / f.Width }

func (f directions) row(i int) []int8 { return f.Values[i*f.Width:][:f.Width] }

// matrix returns the vectors, at unit length.
func (f directions) matrix() simd.Matrix {
	m := simd.NewMatrix(f.count(), f.Width)
	for i, v := range f.Values {
		m.Data[i] = float32(v)
	}
	for i := range m.Rows {
		normalise(m.Row(i))
	}
	return m
}

// greyImage is the encoder's input without its colour, in reading order.
type greyImage struct {
	Size   image.Point
	Levels []uint8
}

func greyOf(input *image.NRGBA) greyImage {
	g := greyImage{Size: input.Rect.Size()}
	g.Levels = make([]uint8, g.Size.X*g.Size.Y)
	for y := range g.Size.Y {
		row := input.Pix[y*input.Stride:]
		for x := range g.Size.X {
			g.Levels[y*g.Size.X+x] = uint8((int(row[4*x]) + 2*int(row[4*x+1]) + int(row[4*x+2])) / 4)
		}
	}
	return g
}

// at interpolates the grey level, repeating the image's edge outwards.
func (g greyImage) at(p complex128) float32 {
	x := clamp(real(p)-0.5, 0, float64(g.Size.X)-1.001)
	y := clamp(imag(p)-0.5, 0, float64(g.Size.Y)-1.001)
	left, top := int(x), int(y)
	across, down := float32(x-float64(left)), float32(y-float64(top))
	upper, lower := g.Levels[top*g.Size.X+left:], g.Levels[(top+1)*g.Size.X+left:]
	return (float32(upper[0])*(1-across)+float32(upper[1])*across)*(1-down) + (float32(lower[0])*(1-across)+float32(lower[1])*across)*down
}
