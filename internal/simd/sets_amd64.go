package simd

import "golang.org/x/sys/cpu"

var avx2 = kernelSet{
	name: "avx2", dot: dotAVX2, axpy: axpyAVX2, scale: scaleAVX2, layerNorm: layerNormAVX2,
	combine: combineAVX2, absDot: absDotAVX2, dotInt16: dotInt16AVX2,
	exp: expAVX2, softmax: softmaxAVX2, gelu: geluAVX2,
	transpose: transposeAVX2, gemm: gemmKernels[float32]{single: gemmAVX2},
	int8: &int8Kernels{
		&narrow, rotateAVX2, roundAVX2, measureColumnsAVX2, roundColumnsAVX2,
		gemmKernels[uint32]{single: gemmNarrowAVX2},
	},
}

// supported lists the vector kernels that this processor can run, fastest first.
func supported() []kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return []kernelSet{avx2}
}
