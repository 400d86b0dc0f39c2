// Package simd holds the few hot numeric kernels. Each has a portable twin, which is its test
// oracle and the fallback; vector versions are chosen at start-up. All are single-threaded and
// safe for concurrent use on separate outputs.
package simd

//go:generate go run ./gen -out kernels_amd64.s -stubs stubs_amd64.go -pkg simd

// block is the number of elements that vector kernels take at a time. The exported functions give
// what is left over to the portable twin.
const block = 16

// kernelSet is one implementation of every kernel.
type kernelSet struct {
	name      string
	dot       func(x, y []float32) float32
	axpy      func(alpha float32, x, y []float32)
	scale     func(dst []float32, alpha float32, x []float32)
	combine   func(dst, factors, rows []float32, stride int)
	absDot    func(x, y []float32) float32
	squareDot func(x, y []float32) float32
	dotsInt16 func(dst *[4]int32, x, y []int16, stride int)
	layerNorm func(dst, x, gain, bias []float32, epsilon float32)
	exp       func(x []float32)
	softmax   func(sums, x []float32, stride, cols int)
	gelu      func(x []float32)
	transpose func(dst, src []float32, stride int)
	gemm      gemmKernels[float32]
	int8      *int8Kernels // nil if no faster than float32
	paired    *int8Kernels // nil if no faster than int8
}

var portable = kernelSet{
	name: "portable", dot: dotGo, axpy: axpyGo, scale: scaleGo, layerNorm: layerNormGo,
	combine: combineGo, absDot: absDotGo, squareDot: squareDotGo, dotsInt16: dotsInt16Go,
	exp: expGo, softmax: softmaxGo, gelu: geluGo, transpose: transposeGo, gemm: gemmKernels[float32]{single: gemmGo},
}

var active = choose(supported())

// Name names the kernels in use, such as "avx2".
func Name() string { return active.name }

// whole returns how many of n elements fill whole blocks.
func whole(n int) int { return n &^ (block - 1) }
