// Package encoder turns images into feature vectors with DINOv2 (Oquab et al., 2023), and fetches
// its weights.
package encoder

import (
	"image"
	"math"
	"sync"

	"labeler/internal/simd"
)

// PatchSize is the side of a patch in pixels. An input's sides are multiples of it.
const PatchSize = 14

// Precision is the arithmetic of the large matrix products.
type Precision int

const (
	// Float32 reproduces the published model.
	Float32 Precision = iota
	// Int8 is faster, and gives nearly the same features.
	Int8
)

// Model is a loaded vision transformer. It is safe for concurrent use; each call takes one thread.
type Model struct {
	id         string
	config     config
	precision  Precision
	patches    *layer
	classToken []float32
	positions  simd.Matrix // the class token's, then a square grid's
	blocks     []block
	norm       norm
	passes     sync.Map // a *sync.Pool for each grid of patches
}

// ID names the weights, whatever the precision.
func (m *Model) ID() string { return m.id }

// Width returns the length of a token.
func (m *Model) Width() int { return m.config.Width }

// Depth returns the number of blocks.
func (m *Model) Depth() int { return len(m.blocks) }

// InputSize returns the size to which a w×h image is resized: whole patches, about as many as
// asked for, near its aspect ratio.
func InputSize(w, h, patches int) (width, height int) {
	short, long := float64(min(w, h)), float64(max(w, h))
	across := max(1, math.Round(math.Sqrt(float64(patches)*short/long)))
	along := max(across, math.Round(min(across*long/short, float64(patches)/across)))
	if w < h {
		return int(across) * PatchSize, int(along) * PatchSize
	}
	return int(along) * PatchSize, int(across) * PatchSize
}

// Embed returns the views of an image whose size came from [InputSize]. Alpha is ignored.
//
//   - "class" is the final class token, and "patches" the mean of the final patch tokens.
//   - "late" is the class token five sixths of the way through, after the final norm.
//   - "middle" and "early" are the mean and then the standard deviation of the patch tokens, a
//     half and a sixth of the way through.
func (m *Model) Embed(img *image.NRGBA) map[string][]float32 {
	p := m.begin(img)
	defer p.end()
	patches := p.tokens.RowRange(1, p.tokens.Rows)
	views := map[string][]float32{}

	p.runTo(m.Depth() / 6)
	views["early"] = meanAndDeviation(patches)
	p.runTo(m.Depth() / 2)
	views["middle"] = meanAndDeviation(patches)
	p.runTo(m.Depth() * 5 / 6)
	views["late"] = m.normed(p.tokens.RowRange(0, 1)).Data
	p.runTo(m.Depth())
	views["class"] = m.normed(p.tokens.RowRange(0, 1)).Data
	m.norm.apply(patches, patches)
	views["patches"] = mean(patches)
	return views
}

// Dense returns the patch tokens after each of the given blocks, which count from 1 and ascend;
// 0 is the input of the first. Later blocks are not run. Each matrix has a row for each patch, in
// reading order, as the block left it: no norm is applied.
func (m *Model) Dense(img *image.NRGBA, blocks ...int) []simd.Matrix {
	p := m.begin(img)
	defer p.end()
	maps := make([]simd.Matrix, len(blocks))
	for i, block := range blocks {
		p.runTo(block)
		maps[i] = simd.NewMatrix(p.tokens.Rows-1, m.Width())
		copy(maps[i].Data, p.tokens.Data[m.Width():])
	}
	return maps
}

func (m *Model) normed(tokens simd.Matrix) simd.Matrix {
	out := simd.NewMatrix(tokens.Rows, tokens.Cols)
	m.norm.apply(out, tokens)
	return out
}

func mean(tokens simd.Matrix) []float32 {
	sum := make([]float32, tokens.Cols)
	for i := range tokens.Rows {
		simd.Axpy(1/float32(tokens.Rows), tokens.Row(i), sum)
	}
	return sum
}

func meanAndDeviation(tokens simd.Matrix) []float32 {
	centre, spread := mean(tokens), make([]float32, tokens.Cols)
	for i := range tokens.Rows {
		for j, v := range tokens.Row(i) {
			spread[j] += (v - centre[j]) * (v - centre[j])
		}
	}
	for j, sum := range spread {
		spread[j] = float32(math.Sqrt(float64(sum) / float64(tokens.Rows)))
	}
	return append(centre, spread...)
}
