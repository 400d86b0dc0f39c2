package encoder

import (
	"image"
	"math"

	"labeler/internal/simd"
)

// queryBand is the number of tokens that attend at a time, so that their scores stay in cache.
const queryBand = 24

// pass is one image's way through the model, with the memory that it needs.
type pass struct {
	model *Model
	grid  image.Point // in patches
	done  int         // blocks run

	positions           simd.Matrix
	tokens              simd.Matrix // the class token, then the patches
	pixels              simd.Matrix
	normed, qkv, hidden simd.Matrix
	mixed, scores       simd.Matrix
	keys, values        simd.Packed
	quantized           simd.Quantized
	padding             []float32
}

// begin returns a pass that holds the input of the first block.
func (m *Model) begin(img *image.NRGBA) *pass {
	grid := img.Rect.Size().Div(PatchSize)
	p, _ := m.passes.Get().(*pass)
	if p == nil || p.grid != grid {
		p = m.newPass(grid)
	}
	p.done = 0
	copy(p.tokens.Data, p.positions.Data)
	simd.Axpy(1, m.classToken, p.tokens.Row(0))
	cutPatches(p.pixels, img)
	p.add(p.tokens.RowRange(1, p.tokens.Rows), m.patches, p.pixels)
	return p
}

func (m *Model) newPass(grid image.Point) *pass {
	n, width := 1+grid.X*grid.Y, m.Width()
	return &pass{
		model:     m,
		grid:      grid,
		positions: resizePositions(m.positions, grid),
		tokens:    simd.NewMatrix(n, width),
		pixels:    simd.NewMatrix(n-1, patchValues),
		normed:    simd.NewMatrix(n, width),
		qkv:       simd.NewMatrix(simd.Padded(n), 3*width),
		hidden:    simd.NewMatrix(n, m.config.hidden()),
		mixed:     simd.NewMatrix(n, width),
		scores:    simd.NewMatrix(queryBand, simd.Padded(n)),
		padding:   paddingBias(n),
	}
}

// runTo runs blocks until count of them are done.
func (p *pass) runTo(count int) {
	for _, b := range p.model.blocks[p.done:count] {
		b.attentionNorm.apply(p.normed, p.tokens)
		p.set(p.qkv.RowRange(0, p.tokens.Rows), b.qkv, p.normed)
		for head := range p.model.config.Heads {
			p.attend(head)
		}
		p.add(p.tokens, b.project, p.mixed)

		b.mlpNorm.apply(p.normed, p.tokens)
		p.set(p.hidden, b.expand, p.normed)
		p.add(p.tokens, b.contract, p.hidden)
	}
	p.done = count
}

func (p *pass) set(dst simd.Matrix, l layer, src simd.Matrix) { l.apply(dst, src, &p.quantized, false) }
func (p *pass) add(dst simd.Matrix, l layer, src simd.Matrix) { l.apply(dst, src, &p.quantized, true) }

// attend sets one head's columns of mixed to softmax(Q·Kᵀ)·V.
func (p *pass) attend(head int) {
	n, width, size := p.tokens.Rows, p.model.Width(), p.model.config.headSize()
	part := func(m simd.Matrix, i int) simd.Matrix {
		return m.ColRange(i*width+head*size, i*width+(head+1)*size)
	}
	p.keys.Set(part(p.qkv, 1))
	p.values.SetColumns(part(p.qkv, 2).RowRange(0, n))

	var sums [queryBand]float32
	for from := 0; from < n; from += queryBand {
		to := min(from+queryBand, n)
		scores, mixed := p.scores.RowRange(0, to-from), part(p.mixed, 0).RowRange(from, to)
		simd.Mul(scores, part(p.qkv, 0).RowRange(from, to), &p.keys, p.padding)
		for i := range scores.Rows {
			sums[i] = simd.SoftmaxWeights(scores.Row(i))
		}
		simd.Mul(mixed, scores.ColRange(0, n), &p.values, nil)
		for i := range mixed.Rows {
			simd.Scale(mixed.Row(i), 1/sums[i], mixed.Row(i))
		}
	}
}

// paddingBias returns what to add to a row of scores so that the keys after the first n, which
// only fill the last vector, get no attention.
func paddingBias(n int) []float32 {
	bias := make([]float32, simd.Padded(n))
	for i := n; i < len(bias); i++ {
		bias[i] = -math.MaxFloat32 / 2
	}
	return bias
}
