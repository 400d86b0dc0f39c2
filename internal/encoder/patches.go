package encoder

import (
	"image"

	"labeler/internal/simd"
)

// patchEmbedding cuts an image into square patches, and makes a token of each.
type patchEmbedding struct {
	side int
	// standardised maps each channel's bytes to the values that the model was trained on.
	standardised [3][256]float32
	weights      *simd.Packed
	bias         []float32
}

func (r *reader) patchEmbedding(name string, side int, mean, deviation [3]float32) *patchEmbedding {
	project := r.affine(name, r.Width, 3*side*side)
	e := &patchEmbedding{side: side, weights: simd.Pack(project.weights), bias: project.bias}
	for channel := range e.standardised {
		for v := range e.standardised[channel] {
			e.standardised[channel][v] = (float32(v)/255 - mean[channel]) / deviation[channel]
		}
	}
	return e
}

// addTo adds the patches of img to the last tokens of a pass, and returns those tokens.
func (e *patchEmbedding) addTo(p *pass, img *image.NRGBA) simd.Matrix {
	grid := img.Rect.Size().Div(e.side)
	tokens := p.tokens.RowRange(p.tokens.Rows-grid.X*grid.Y, p.tokens.Rows)
	if p.pixels.Rows == 0 {
		p.pixels = simd.NewMatrix(tokens.Rows, 3*e.side*e.side)
	}
	for i := range tokens.Rows {
		e.cut(p.pixels.Row(i), img.Pix[i/grid.X*e.side*img.Stride+i%grid.X*e.side*4:], img.Stride)
	}
	simd.MulAdd(tokens, p.pixels, e.weights, e.bias)
	return tokens
}

// cut writes the patch whose corner starts pixels, channel by channel.
func (e *patchEmbedding) cut(patch []float32, pixels []byte, stride int) {
	side, area := e.side, e.side*e.side
	for y := range side {
		line := pixels[y*stride:][:4*side]
		red, green, blue := patch[y*side:][:side], patch[area+y*side:][:side], patch[2*area+y*side:][:side]
		for x := range red {
			pixel := (*[4]byte)(line[4*x:])
			red[x] = e.standardised[0][pixel[0]]
			green[x] = e.standardised[1][pixel[1]]
			blue[x] = e.standardised[2][pixel[2]]
		}
	}
}
