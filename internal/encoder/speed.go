package encoder

import (
	"slices"
	"sync"
	"time"

	"labeler/internal/simd"
)

// SigLIPTime estimates how long one thread takes over an image with [WordsModel], before that is
// downloaded. It times one block of the same shape.
var SigLIPTime = sync.OnceValue(func() time.Duration {
	const tries = 3
	s := siglipDefaults.shape
	precision := s.usable(Int8)
	ones := func(count int) []float32 { return slices.Repeat([]float32{1}, count) }
	linear := func(outputs, inputs int) affine { return affine{simd.NewMatrix(outputs, inputs), ones(outputs)} }
	plain, square := norm{ones(s.Width), ones(s.Width), s.Epsilon}, linear(s.Width, s.Width)
	weights := blockWeights{
		attentionNorm: plain, query: square, key: square, value: square, project: square,
		mlpNorm: plain, expand: linear(s.Hidden, s.Width), contract: linear(s.Width, s.Hidden),
	}
	t := &transformer{shape: s, precision: precision, blocks: []block{newBlock(weights, s, s.arithmetic(precision))}}
	across := siglipDefaults.ImageSize / siglipDefaults.PatchSize
	positions := simd.NewMatrix(across*across, s.Width)
	var times []time.Duration
	for range tries {
		p := t.begin(positions)
		start := time.Now()
		p.runTo(1)
		times = append(times, time.Since(start))
		p.end()
	}
	// The patches and the pooling take about as long as one more block.
	return slices.Min(times) * time.Duration(s.Depth+1)
})
