package model

import "labeler/internal/al"

// step is what is done to a view to make a block of it. Saved models store these names.
type step string

const (
	// unit is the view itself.
	unit step = "unit"
	// centred is the view less its mean over the pool: the papers' features.
	centred step = "centred"
	// whitened is the centred view, with the directions in which neighbours differ shrunk.
	whitened step = "whitened"
	// smoothed is the whitened view, blended with that of its neighbours in the pool.
	smoothed step = "smoothed"
	// summary is the view's few leading components.
	summary step = "summary"
)

// blockID names a block: one description of an item, of unit length, that depends on no label.
type blockID struct {
	Step step   `json:"step"`
	View string `json:"view"`
}

// input returns the block that this one is made from, unless it is made from the view itself.
func (id blockID) input() (blockID, bool) {
	switch id.Step {
	case smoothed:
		return blockID{whitened, id.View}, true
	case whitened:
		return blockID{centred, id.View}, true
	default:
		return blockID{}, false
	}
}

// block is a step as fitted to a pool. It has a projection or a graph.
type block struct {
	ID         blockID        `json:"id"`
	Projection *al.Projection `json:"projection,omitempty"`
	Graph      *al.Graph      `json:"graph,omitempty"`
}

func (b *block) apply(input al.Matrix) al.Matrix {
	if b.Graph != nil {
		return b.Graph.Smooth(input)
	}
	x := b.Projection.Apply(input)
	for i := 0; isOptional(b.ID.View) && i < x.Rows; i++ {
		if isAbsent(input.Row(i)) {
			clear(x.Row(i))
		}
	}
	return x
}

// batch describes some items, in or outside the pool.
type batch interface {
	// block returns a matrix with a row an item, which the caller must not change.
	block(id blockID) al.Matrix
}

// cachedBatch works each block out once, however many questions read it. One goroutine owns it.
type cachedBatch struct {
	compute func(blockID) al.Matrix
	blocks  map[blockID]al.Matrix
}

func newBatch(compute func(blockID) al.Matrix) batch {
	return &cachedBatch{compute: compute, blocks: map[blockID]al.Matrix{}}
}

func (b *cachedBatch) block(id blockID) al.Matrix {
	x, known := b.blocks[id]
	if !known {
		x = b.compute(id)
		b.blocks[id] = x
	}
	return x
}
