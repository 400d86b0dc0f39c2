package simd

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"
)

var avx2 = kernelSet{
	name: "avx2", dot: dotAVX2, axpy: axpyAVX2, scale: scaleAVX2, layerNorm: layerNormAVX2,
	combine: combineAVX2, absDot: absDotAVX2, squareDot: squareDotAVX2, dotsInt16: dotsInt16AVX2,
	exp: expAVX2, softmax: softmaxAVX2, gelu: geluAVX2,
	transpose: transposeAVX2, gemm: gemmKernels[float32]{single: gemmAVX2},
	int8: &int8Kernels{
		format: &narrow, rotate: rotateAVX2, peaks: peaksAVX2, energies: energiesAVX2, round: roundAVX2,
		measureColumns: measureColumnsAVX2, roundColumns: roundColumnsAVX2,
		gemm: gemmKernels[uint32]{single: gemmNarrowAVX2},
	},
}

var avx512 = kernelSet{
	name: "avx512", dot: dotAVX512, axpy: axpyAVX512, scale: scaleAVX512, layerNorm: layerNormAVX512,
	combine: combineAVX512, absDot: absDotAVX512, squareDot: squareDotAVX512, dotsInt16: dotsInt16AVX2,
	exp: expAVX512, softmax: softmaxAVX512, gelu: geluAVX512,
	transpose: transposeAVX512, gemm: gemmKernels[float32]{gemmAVX512, gemmWideAVX512, widePanels},
	int8: &int8Kernels{
		format: &narrow, rotate: rotateAVX512, peaks: peaksAVX512, energies: energiesAVX512, round: roundAVX512,
		measureColumns: measureColumnsAVX512, roundColumns: roundColumnsAVX512,
		gemm: gemmKernels[uint32]{gemmNarrowAVX512, gemmNarrowWideAVX512, widePanels},
	},
}

func withVNNI(set kernelSet, gemm gemmKernels[uint32]) kernelSet {
	integers := *set.int8
	integers.format, integers.gemm = &unsigned, gemm
	set.name, set.int8 = set.name+"-vnni", &integers
	return set
}

func withPairs(set kernelSet) kernelSet {
	const panels = 3
	integers := *set.int8
	integers.format = &paired
	integers.pairSums = pairSumsAVX512
	integers.gemm = gemmKernels[uint32]{gemmPairedAVX512, gemmPairedWideAVX512, panels}
	set.name += "-paired"
	set.paired = &integers
	return set
}

// addsBesideProducts reports whether the processor has vector units that add while all those that
// multiply are busy. AMD's have; on Intel's, pairing would be slower.
func addsBesideProducts() bool { return vendor() == binary.LittleEndian.Uint32([]byte("AuthenticAMD")) }

// supported lists the vector kernels that this processor can run, fastest first.
func supported() (sets []kernelSet) {
	x := cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL {
		if x.HasAVX512VNNI {
			vnni := withVNNI(avx512, gemmKernels[uint32]{gemmVNNIAVX512, gemmVNNIWideAVX512, widePanels})
			if addsBesideProducts() {
				sets = append(sets, withPairs(vnni))
			}
			sets = append(sets, vnni)
		}
		sets = append(sets, avx512)
	}
	if x.HasAVXVNNI {
		sets = append(sets, withVNNI(avx2, gemmKernels[uint32]{single: gemmVNNIAVX2}))
	}
	return append(sets, avx2)
}
