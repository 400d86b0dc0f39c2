package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var chained uint64

// cycle times a chain of multiplications, each of which takes three cycles on x86-64.
func cycle() (seconds float64) {
	const length = 1 << 20
	var times []time.Duration
	for range 9 {
		start, x := time.Now(), chained|3
		for range length {
			x *= x
		}
		chained = x
		times = append(times, time.Since(start))
	}
	return slices.Min(times).Seconds() / length / 3
}

// BenchmarkKernels runs each of the encoder's kernels on data that is in cache. It reports
// multiply-adds a cycle for products, and values a cycle for the rest.
func BenchmarkKernels(b *testing.B) {
	defer func(set kernelSet) { active = set }(active)
	random := rand.New(rand.NewPCG(1, 0))
	dense := func(rows, cols int) Matrix { return transposed(normal(random, cols, rows)) }
	tokens, weights, out := dense(258, 384), dense(768, 384), NewMatrix(258, 768)
	rows, spare, perRow := dense(8, 384), NewMatrix(8, 384), slices.Repeat([]float32{1}, 8)
	words := make([]uint32, len(rows.Data)/4)
	products := tokens.Rows * tokens.Cols * weights.Rows
	for _, active = range supported() {
		run := func(kernel string, work int, once func()) {
			b.Run(active.name+"/"+kernel, func(b *testing.B) {
				for b.Loop() {
					once()
				}
				b.ReportMetric(float64(work*b.N)*cycle()/b.Elapsed().Seconds(), "a-cycle")
			})
		}
		floats := Pack(weights)
		run("float-products", products, func() { Mul(out, tokens, floats, nil) })
		run("gelu", len(rows.Data), func() { GELU(spare.Data) })
		run("softmax", len(rows.Data), func() { SoftmaxRows(perRow, spare) })
		run("layer-norm", len(rows.Data), func() {
			for i := range rows.Rows {
				LayerNorm(spare.Row(i), rows.Row(i), weights.Row(0), weights.Row(1), 1)
			}
		})
		if active.int8 == nil {
			continue
		}
		var rounded Quantized
		integers := PackWeights(weights)
		rounded.Set(tokens, integers)
		run("integer-products", products, func() { MulInt8(out, &rounded, integers, nil, false) })
		run("rotate", len(rows.Data), func() { active.int8.rotate(spare.Data, rows.Data) })
		run("round", len(rows.Data), func() { active.int8.round(words, rows.Cols/4, perRow, rows.Data, rows.Stride, rows.Cols, 0) })
	}
}
