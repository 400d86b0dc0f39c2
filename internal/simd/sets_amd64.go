package simd

import "golang.org/x/sys/cpu"

var avx2 = kernelSet{
	name: "avx2", dot: dotAVX2, axpy: axpyAVX2, scale: scaleAVX2, layerNorm: layerNormAVX2,
	combine: combineAVX2, absDot: absDotAVX2, squareDot: squareDotAVX2, dotsInt16: dotsInt16AVX2,
	exp: expAVX2, softmax: softmaxAVX2, gelu: geluAVX2,
	transpose: transposeAVX2, gemm: gemmKernels[float32]{single: gemmAVX2},
	int8: &int8Kernels{
		&narrow, rotateAVX2, roundAVX2, measureColumnsAVX2, roundColumnsAVX2,
		gemmKernels[uint32]{single: gemmNarrowAVX2},
	},
}

var avx512 = kernelSet{
	name: "avx512", dot: dotAVX512, axpy: axpyAVX512, scale: scaleAVX512, layerNorm: layerNormAVX512,
	combine: combineAVX512, absDot: absDotAVX512, squareDot: squareDotAVX512, dotsInt16: dotsInt16AVX2,
	exp: expAVX512, softmax: softmaxAVX512, gelu: geluAVX512,
	transpose: transposeAVX512, gemm: gemmKernels[float32]{gemmAVX512, gemmWideAVX512},
	int8: &int8Kernels{
		&narrow, rotateAVX512, roundAVX512, measureColumnsAVX512, roundColumnsAVX512,
		gemmKernels[uint32]{gemmNarrowAVX512, gemmNarrowWideAVX512},
	},
}

func withVNNI(set kernelSet, gemm gemmKernels[uint32]) kernelSet {
	integers := *set.int8
	integers.format, integers.gemm = &unsigned, gemm
	set.name, set.int8 = set.name+"-vnni", &integers
	return set
}

// supported lists the vector kernels that this processor can run, fastest first.
func supported() (sets []kernelSet) {
	x := cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL {
		if x.HasAVX512VNNI {
			sets = append(sets, withVNNI(avx512, gemmKernels[uint32]{gemmVNNIAVX512, gemmVNNIWideAVX512}))
		}
		sets = append(sets, avx512)
	}
	if x.HasAVXVNNI {
		sets = append(sets, withVNNI(avx2, gemmKernels[uint32]{single: gemmVNNIAVX2}))
	}
	return append(sets, avx2)
}
