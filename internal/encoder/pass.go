package encoder

import (
	"image"
	"sync"

	"labeler/internal/simd"
)

// pass is one image's way through the model, with the memory that it needs.
type pass struct {
	model *Model
	pool  *sync.Pool
	done  int // blocks run

	positions           simd.Matrix
	tokens              simd.Matrix // the class token, then the patches
	pixels              simd.Matrix
	normed, qkv, hidden simd.Matrix
	mixed               simd.Matrix
	attention           *attention
	quantized           simd.Quantized
}

// begin returns a pass that holds the input of the first block.
func (m *Model) begin(img *image.NRGBA) *pass {
	grid := img.Rect.Size().Div(PatchSize)
	stored, _ := m.passes.LoadOrStore(grid, &sync.Pool{New: func() any { return m.newPass(grid) }})
	pool := stored.(*sync.Pool)
	p := pool.Get().(*pass)
	p.pool, p.done = pool, 0
	copy(p.tokens.Data, p.positions.Data)
	simd.Axpy(1, m.classToken, p.tokens.Row(0))
	cutPatches(p.pixels, img)
	p.add(p.tokens.RowRange(1, p.tokens.Rows), m.patches, p.pixels)
	return p
}

// end gives the memory to the next image of this size.
func (p *pass) end() { p.pool.Put(p) }

func (m *Model) newPass(grid image.Point) *pass {
	n, width := 1+grid.X*grid.Y, m.Width()
	return &pass{
		model:     m,
		positions: resizePositions(m.positions, grid),
		tokens:    simd.NewMatrix(n, width),
		pixels:    simd.NewMatrix(n-1, patchValues),
		normed:    simd.NewMatrix(n, width),
		qkv:       simd.NewMatrix(simd.Padded(n), 3*width),
		hidden:    simd.NewMatrix(n, m.config.hidden()),
		mixed:     simd.NewMatrix(n, width),
		attention: newAttention(n, m.config, m.precision),
	}
}

// runTo runs blocks until count of them are done.
func (p *pass) runTo(count int) {
	for _, b := range p.model.blocks[p.done:count] {
		b.attentionNorm.apply(p.normed, p.tokens)
		p.set(p.qkv.RowRange(0, p.tokens.Rows), b.qkv, p.normed)
		p.attention.run(p.mixed, p.qkv)
		p.add(p.tokens, b.project, p.mixed)

		b.mlpNorm.apply(p.normed, p.tokens)
		p.set(p.hidden, b.expand, p.normed)
		p.add(p.tokens, b.contract, p.hidden)
	}
	p.done = count
}

func (p *pass) set(dst simd.Matrix, l *layer, src simd.Matrix) {
	l.apply(dst, src, &p.quantized, false)
}
func (p *pass) add(dst simd.Matrix, l *layer, src simd.Matrix) { l.apply(dst, src, &p.quantized, true) }
