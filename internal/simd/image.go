package simd

// imageKernels decode, resize and measure images. They work in integers, so every version gives the same bytes.
type imageKernels struct {
	inverseDCT   func(dst []uint8, stride int, coefficients *[64]int32)
	inverseDCT4  func(dst []uint8, stride int, coefficients *[64]int32)
	fromYCbCr    func(dst, luma, cb, cr []uint8, matrix [6]int32)
	doubleChroma func(dst, near, far []uint8, roundFirst, roundSecond int32)
	filterAcross func(dst, src []uint8, stride int, starts, weights []int32, taps int)
	filterDown   func(dst, src []uint8, stride int, weights []int32)
	trace        func(t *Tracer, lanes []uint64, steps int, data *[TracedBytes + 8]byte)
	luma         func(dst []int16, pixels []uint8)
	halve        func(dst, src []int16, stride int)
	median       func(dst, src []int16, stride int)
	derivatives  func(gradient, laplacian, src []int16, stride int)
	countApart   func(x, y []int16, distance int32) int32
}

var portableImage = imageKernels{
	inverseDCT: inverseDCTGo, inverseDCT4: inverseDCT4Go, fromYCbCr: fromYCbCrGo, doubleChroma: doubleChromaGo,
	filterAcross: filterAcrossGo, filterDown: filterDownGo, trace: traceGo,
	luma: lumaGo, halve: halveGo, median: medianGo, derivatives: derivativesGo, countApart: countApartGo,
}

var activeImage = portableImage

// imageKernelsFor returns those for a row of so many pixels. A vector kernel needs one block,
// and lets its last block overlap the one before.
func imageKernelsFor(pixels int) *imageKernels {
	if pixels < block {
		return &portableImage
	}
	return &activeImage
}

// mustHold panics unless a slice has n elements, which assembly would not notice.
func mustHold[T any](slice []T, n int) {
	if n < 0 || len(slice) < n {
		panic("simd: row lengths do not match")
	}
}
