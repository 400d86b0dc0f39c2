package encoder

import (
	"slices"

	"labeler/internal/simd"
)

// sliceWidth is the number of hidden units that are computed at a time, so that they stay in cache.
const sliceWidth = 4 * simd.PairedInputs

// block is one transformer block, cut into parts whose outputs stay in cache.
type block struct {
	attentionNorm norm
	heads         []*layer // each gives its queries, keys and values
	project       *layer
	mlpNorm       norm
	mlp           []mlpSlice
}

// mlpSlice is the part of an MLP that goes through some of its hidden units.
type mlpSlice struct{ expand, contract *layer }

// blockWeights is a block as the model file holds it, with its layer scales folded into project
// and contract, and the attention's 1/√d into query.
type blockWeights struct {
	attentionNorm, mlpNorm     norm
	query, key, value, project affine
	expand, contract           affine
}

func newBlock(w blockWeights, s shape, how arithmetic) block {
	b := block{attentionNorm: w.attentionNorm, project: newLayer(w.project, how), mlpNorm: w.mlpNorm}
	for from := 0; from < s.Width; from += s.headSize() {
		to := from + s.headSize()
		head := joined(w.query.outputs(from, to), w.key.outputs(from, to), w.value.outputs(from, to))
		if how != floats {
			head.rotateOutputs()
		}
		b.heads = append(b.heads, newLayer(head, how))
	}
	for from := 0; from < s.Hidden; from += sliceWidth {
		to := min(from+sliceWidth, s.Hidden)
		b.mlp = append(b.mlp, mlpSlice{newLayer(w.expand.outputs(from, to), how), newLayer(w.contract.inputs(from, to), how)})
	}
	if how != floats {
		var matrices []*simd.PackedInt8
		for _, l := range b.layers() {
			matrices = append(matrices, l.integers)
		}
		simd.LayInOrder(matrices)
	}
	return b
}

// layers lists the block's layers in the order in which they are used.
func (b *block) layers() []*layer {
	layers := append(slices.Clone(b.heads), b.project)
	for _, slice := range b.mlp {
		layers = append(layers, slice.expand, slice.contract)
	}
	return layers
}

func (p *pass) attend(b *block) {
	p.normedInput.set(b.heads[0], p.tokens, p.normer(b.attentionNorm))
	mixed := p.scratch(p.tokens.Rows, p.tokens.Cols)
	size := p.tokens.Cols / len(b.heads)
	for i, head := range b.heads {
		head.set(p.attention.qkv.RowRange(0, p.tokens.Rows), &p.normedInput)
		p.attention.run(mixed.ColRange(i*size, (i+1)*size))
	}
	p.innerInput.setMixed(b.project, mixed)
	b.project.add(p.tokens, &p.innerInput)
}

func (p *pass) feedForward(b *block) {
	p.normedInput.set(b.mlp[0].expand, p.tokens, p.normer(b.mlpNorm))
	for _, slice := range b.mlp {
		hidden := p.scratch(p.tokens.Rows, len(slice.expand.bias))
		slice.expand.set(hidden, &p.normedInput)
		p.innerInput.set(slice.contract, hidden, activate)
		slice.contract.add(p.tokens, &p.innerInput)
	}
}

func (p *pass) normer(n norm) func(simd.Matrix) simd.Matrix {
	return func(tokens simd.Matrix) simd.Matrix { return n.into(p.normed, tokens) }
}

// activate works in place, on rows that have no gaps.
func activate(hidden simd.Matrix) simd.Matrix {
	simd.GELU(hidden.Data[:hidden.Rows*hidden.Cols])
	return hidden
}
