package simd

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return
	}
	activeImage = imageKernels{
		inverseDCT: inverseDCTAVX2, inverseDCT4: inverseDCT4AVX2, fromYCbCr: fromYCbCrAVX2, doubleChroma: doubleChromaAVX2,
		filterAcross: filterAcrossAVX2, filterDown: filterDownAVX2,
		luma: lumaAVX2, halve: halveAVX2, median: medianAVX2, derivatives: derivativesAVX2, countApart: countApartAVX2,
		trace: func(t *Tracer, lanes []uint64, steps int, data *[TracedBytes + 8]byte) {
			traceAVX2(&t.Steps[0], lanes, steps, &data[0])
		},
	}
}
