// Package landmark places named points on an image, from a few labelled ones.
//
// A ridge regression maps each cell of the encoder's dense features to a bump
// at every point (ridge.go). The points' usual layout picks among each map's
// peaks (layout.go), and matching pixels against the labelled images settles
// where in its cell a point lies (refine.go).
//
// Positions inside the package are complex numbers, x + iy, in pixels of the encoder's input.
package landmark

import (
	"context"
	"image"
	"math"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// patches is about how many cells an image is cut into.
const patches = 768

// frame is what the predictor needs of one image. It takes under a megabyte, and never changes.
type frame struct {
	grid image.Point
	// cells holds the features of each cell in reading order, in multiples of step.
	cells []int8
	step  float32
	// grey holds the encoder's input, in reading order.
	grey []uint8
	// scaleX and scaleY take a pixel of the full-size image to one of the encoder's input.
	scaleX, scaleY float64
}

// describe runs the first half of the encoder on a picture. Middle blocks know
// what a part is, and still where it is.
func describe(ctx context.Context, model *encoder.Model, picture *imagefile.Picture) (*frame, error) {
	width, height := encoder.InputSize(picture.Width, picture.Height, patches)
	input, err := picture.Resized(ctx, width, height)
	if err != nil {
		return nil, err
	}
	return newFrame(input, model.Dense(input, model.Depth()/3, model.Depth()/2), image.Pt(picture.Width, picture.Height)), nil
}

func newFrame(input *image.NRGBA, blocks []simd.Matrix, fullSize image.Point) *frame {
	size := input.Rect.Size()
	f := &frame{
		grid: size.Div(encoder.PatchSize), grey: make([]uint8, size.X*size.Y),
		scaleX: float64(size.X) / float64(fullSize.X), scaleY: float64(size.Y) / float64(fullSize.Y),
	}
	for i := range f.grey {
		rgb := input.Pix[i/size.X*input.Stride+i%size.X*4:]
		f.grey[i] = uint8((int(rgb[0]) + 2*int(rgb[1]) + int(rgb[2])) / 4)
	}
	largest := float32(math.SmallestNonzeroFloat32)
	for _, block := range blocks {
		standardise(block)
		for _, v := range block.Data {
			largest = max(largest, v, -v)
		}
	}
	f.step = largest / math.MaxInt8
	f.cells = make([]int8, 0, len(blocks)*len(blocks[0].Data))
	for cell := range blocks[0].Rows {
		for _, block := range blocks {
			for _, v := range block.Row(cell) {
				f.cells = append(f.cells, int8(math.Round(float64(v/largest*math.MaxInt8))))
			}
		}
	}
	return f
}

// standardise takes away what all cells share, such as the lighting, and gives each unit length.
func standardise(tokens simd.Matrix) {
	mean := make([]float32, tokens.Cols)
	for i := range tokens.Rows {
		simd.Axpy(1/float32(tokens.Rows), tokens.Row(i), mean)
	}
	for i := range tokens.Rows {
		row := tokens.Row(i)
		simd.Axpy(-1, mean, row)
		simd.Scale(row, float32(1/math.Sqrt(float64(simd.Dot(row, row))+1e-12)), row)
	}
}

func (f *frame) cellCount() int { return f.grid.X * f.grid.Y }

func (f *frame) featureCount() int { return len(f.cells) / f.cellCount() }

// unpack writes a row of features for each cell.
func (f *frame) unpack(dst simd.Matrix) {
	for cell := range dst.Rows {
		row := dst.Row(cell)
		for j, v := range f.cells[cell*dst.Cols:][:dst.Cols] {
			row[j] = float32(v) * f.step
		}
	}
}

// at interpolates the grey level, repeating the image's edge outwards.
func (f *frame) at(p complex128) float32 {
	size := f.grid.Mul(encoder.PatchSize)
	x, y := clamp(real(p)-0.5, float64(size.X)-1.001), clamp(imag(p)-0.5, float64(size.Y)-1.001)
	left, top := int(x), int(y)
	across, down := float32(x-float64(left)), float32(y-float64(top))
	upper, lower := f.grey[top*size.X+left:], f.grey[(top+1)*size.X+left:]
	return (float32(upper[0])*(1-across)+float32(upper[1])*across)*(1-down) + (float32(lower[0])*(1-across)+float32(lower[1])*across)*down
}

func (f *frame) toInput(p question.Point) complex128 { return complex(p.X*f.scaleX, p.Y*f.scaleY) }

func (f *frame) toFullSize(p complex128) question.Point {
	size := f.grid.Mul(encoder.PatchSize)
	// Hundredths of a pixel are plenty, and rounding down keeps the point on the image.
	return question.Point{
		X: math.Floor(clamp(real(p), float64(size.X))/f.scaleX*100) / 100,
		Y: math.Floor(clamp(imag(p), float64(size.Y))/f.scaleY*100) / 100,
	}
}

func clamp(x, high float64) float64 {
	if x < 0 {
		return 0
	} else if x > high {
		return high
	}
	return x
}

func squared(p complex128) float64 { return real(p)*real(p) + imag(p)*imag(p) }
