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

	tokens, normed simd.Matrix
	memory         []float32 // of scratch
	attention      *attention

	normedInput, innerInput input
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
		attention: newAttention(tokens, t.headSize(), t.precision),
	}
}

// scratch returns a matrix that lasts until the next call. One step's is still in cache for the next.
func (p *pass) scratch(rows, cols int) simd.Matrix {
	if len(p.memory) < rows*cols {
		p.memory = simd.NewMatrix(rows, cols).Data
	}
	return simd.AsMatrix(p.memory, rows, cols)
}

// runTo runs blocks until count of them are done.
func (p *pass) runTo(count int) {
	for ; p.done < count; p.done++ {
		p.attend(&p.blocks[p.done])
		p.feedForward(&p.blocks[p.done])
	}
}
