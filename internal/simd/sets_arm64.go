package simd

import "golang.org/x/sys/cpu"

var neon = kernelSet{
	name: "neon", dot: dotNEON, axpy: axpyNEON, scale: scaleNEON, layerNorm: layerNormNEON,
	combine: combineNEON, absDot: absDotNEON, squareDot: squareDotNEON, dotsInt16: dotsInt16NEON,
	exp: expNEON, softmax: softmaxNEON, gelu: geluNEON,
	transpose: transposeNEON, gemm: gemmKernels[float32]{single: gemmNEON},
}

// supported lists the vector kernels that this processor can run, fastest first.
func supported() []kernelSet {
	if !cpu.ARM64.HasASIMDDP {
		return []kernelSet{neon}
	}
	dot := neon
	dot.name, dot.int8 = "neon-dot", &int8Kernels{
		format: &signed, rotate: rotateNEON, peaks: peaksNEON, round: roundNEON,
		measureColumns: measureColumnsNEON, roundColumns: roundColumnsNEON,
		gemm: gemmKernels[uint32]{single: gemmDotNEON},
	}
	return []kernelSet{dot, neon}
}
