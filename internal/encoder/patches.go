package encoder

import (
	"image"
	"math/rand/v2"

	"labeler/internal/simd"
)

const channels = 3

// patchEmbedding cuts an image into square patches, and makes a token of each. A patch's colour is
// multiplied apart from its texture, which may be fainter than a rounding step of the colour.
type patchEmbedding struct {
	side    int
	colour  *layer // takes the mean byte of each channel
	texture *layer // takes the bytes less their channel's mean, padded to inputs values
	inputs  int
	// signs flips pixels at random, and their weights with them. Without that, the rotation would
	// gather a smooth patch into a few large values, and round it coarsely.
	signs []float32
}

// patchEmbedding folds into the weights how the model's images were standardised.
func (r *reader) patchEmbedding(name string, side int, mean, deviation [channels]float32, precision Precision) *patchEmbedding {
	area := side * side
	published := r.affine(name, r.Width, channels*area)
	if r.err != nil {
		return nil
	}
	inputs := simd.Int8Padded(channels * area)
	signs := randomSigns(area)
	colour := affine{simd.NewMatrix(r.Width, channels), published.bias}
	texture := affine{weights: simd.NewMatrix(r.Width, inputs)}
	for output := range r.Width {
		for i, weight := range published.weights.Row(output) {
			channel := i / area
			perLevel := weight / deviation[channel] / 255
			texture.weights.Row(output)[i] = perLevel * signs[i%area]
			colour.weights.Row(output)[channel] += perLevel
			colour.bias[output] -= perLevel * 255 * mean[channel]
		}
	}
	return &patchEmbedding{side: side, colour: newLayer(colour, floats), texture: newLayer(texture, r.arithmetic(precision)), inputs: inputs, signs: signs}
}

func randomSigns(count int) []float32 {
	random, signs := rand.NewPCG(1, 1), make([]float32, count)
	for i := range signs {
		signs[i] = 1 - 2*float32(random.Uint64()&1)
	}
	return signs
}

// addTo adds the patches of img to the last tokens of a pass, and returns those tokens.
func (e *patchEmbedding) addTo(p *pass, img *image.NRGBA) simd.Matrix {
	grid := img.Rect.Size().Div(e.side)
	tokens := p.tokens.RowRange(p.tokens.Rows-grid.X*grid.Y, p.tokens.Rows)
	colours, textures := simd.NewMatrix(tokens.Rows, channels), p.scratch(tokens.Rows, e.inputs)
	for i := range tokens.Rows {
		corner := i/grid.X*e.side*img.Stride + i%grid.X*e.side*4
		e.cut(colours.Row(i), textures.Row(i), img.Pix[corner:], img.Stride)
	}
	e.colour.add(tokens, &input{floats: colours})
	p.innerInput.set(e.texture, textures, asTheyAre)
	e.texture.add(tokens, &p.innerInput)
	return tokens
}

// cut describes the patch whose corner starts pixels, channel by channel.
func (e *patchEmbedding) cut(colour, texture []float32, pixels []byte, stride int) {
	side, area := e.side, e.side*e.side
	var r, g, b int
	for y := range side {
		for line := pixels[y*stride:][:4*side]; len(line) >= 4; line = line[4:] {
			r += int(line[0])
			g += int(line[1])
			b += int(line[2])
		}
	}
	r /= area
	g /= area
	b /= area
	copy(colour, []float32{float32(r), float32(g), float32(b)})
	for y := range side {
		line := pixels[y*stride:][:4*side]
		reds, greens, blues := texture[y*side:][:side], texture[area+y*side:][:side], texture[2*area+y*side:][:side]
		for x, sign := range e.signs[y*side:][:side] {
			pixel := (*[4]byte)(line[4*x:])
			reds[x] = sign * float32(int(pixel[0])-r)
			greens[x] = sign * float32(int(pixel[1])-g)
			blues[x] = sign * float32(int(pixel[2])-b)
		}
	}
	clear(texture[channels*area:])
}
