package encoder

import (
	"sync"

	"labeler/internal/simd"
)

// shape gives the sizes of a transformer.
type shape struct {
	Width   int     `json:"hidden_size"`
	Hidden  int     `json:"intermediate_size"`
	Depth   int     `json:"num_hidden_layers"`
	Heads   int     `json:"num_attention_heads"`
	Epsilon float32 `json:"layer_norm_eps"`
}

func (s shape) headSize() int { return s.Width / s.Heads }

func (s shape) possible() bool {
	return min(s.Width, s.Hidden, s.Depth, s.Heads) > 0 && s.Width%s.Heads == 0
}

// transformer is the stack of blocks that every encoder here is built on.
type transformer struct {
	shape
	precision Precision
	blocks    []block
	finalNorm norm
	passes    sync.Map // a *sync.Pool for each number of tokens
}

// pass is one input's way through a transformer, with the memory that it needs.
type pass struct {
	blocks []block
	pool   *sync.Pool
	done   int // blocks run

	tokens              simd.Matrix
	pixels              simd.Matrix // of an image: a row for each patch
	normed, qkv, hidden simd.Matrix
	mixed               simd.Matrix
	attention           *attention
	quantized           simd.Quantized
}

// begin returns a pass whose tokens hold their position vectors. The caller adds their content.
func (t *transformer) begin(positions simd.Matrix) *pass {
	stored, _ := t.passes.LoadOrStore(positions.Rows, new(sync.Pool))
	pool := stored.(*sync.Pool)
	p, ok := pool.Get().(*pass)
	if !ok {
		p = t.newPass(positions.Rows)
	}
	p.pool = pool
	p.done = 0
	copy(p.tokens.Data, positions.Data)
	return p
}

// end gives the memory to the next input of this size.
func (p *pass) end() { p.pool.Put(p) }

func (t *transformer) newPass(tokens int) *pass {
	return &pass{
		blocks:    t.blocks,
		tokens:    simd.NewMatrix(tokens, t.Width),
		normed:    simd.NewMatrix(tokens, t.Width),
		qkv:       simd.NewMatrix(simd.Padded(tokens), 3*t.Width),
		hidden:    simd.NewMatrix(tokens, t.Hidden),
		mixed:     simd.NewMatrix(tokens, t.Width),
		attention: newAttention(tokens, t.shape, t.precision),
	}
}

// runTo runs blocks until count of them are done.
func (p *pass) runTo(count int) {
	for _, b := range p.blocks[p.done:count] {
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

func (p *pass) add(dst simd.Matrix, l *layer, src simd.Matrix) {
	l.apply(dst, src, &p.quantized, true)
}
