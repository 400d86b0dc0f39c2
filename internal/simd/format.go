package simd

import "math"

const (
	// rotation is the number of values that one Hadamard transform mixes. It spreads a large value
	// over the others, so that one scale suits a whole row. Rotating both sides of a product
	// multiplies it by this number.
	rotation = 64
	// span is the number of inputs whose products the narrow format sums in two 16-bit halves: one
	// for the first two bytes of each word, and one for the last two.
	span = 2 * rotation
)

// limits bound a row before it is rounded: every value by peak, and by norm the Euclidean length
// of each half of a span.
type limits struct{ peak, norm float32 }

// scale returns what to divide a row by, given its largest magnitude and sum of squares.
func (l limits) scale(peak, energy float32) float32 {
	const smallest = 1e-15 // The product of two scales must not be denormal.
	return max(peak/l.peak, float32(math.Sqrt(float64(energy)))/l.norm, smallest)
}

// format says how the sides of an integer product are rounded.
type format struct {
	inputs, softmax, weights limits
	offset                   uint8 // makes inputs unsigned; 0 if the instruction takes signed ones
	narrow                   bool
}

var (
	// narrow cannot overflow 16 bits. A pair of products is at most 2·127·127. Rounding lengthens
	// the 64 values of half a span by at most 4, so by Cauchy–Schwarz their products sum to at most
	// (142+4)(220+4) < 2¹⁵. On the way a sum may wrap, as the offset is cancelled modulo 2¹⁶.
	narrow = format{inputs: limits{63, 142}, softmax: limits{127, 142}, weights: limits{127, 220}, offset: 64, narrow: true}

	// unsigned and signed are for instructions that sum in 32 bits.
	unsigned = format{inputs: fullByte, softmax: limits{255, math.MaxFloat32}, weights: fullByte, offset: 128}
	signed   = format{inputs: fullByte, softmax: fullByte, weights: fullByte}

	fullByte = limits{127, math.MaxFloat32}
)

// run returns how many words of a row are summed before the sums are widened.
func (f *format) run(depth int) int {
	if f.narrow {
		return span / 4
	}
	return depth
}

// lines returns the length of a panel.
func (f *format) lines(depth int) int { return depth + (depth-1)/f.run(depth) + 2 }

// join returns the word that holds the sums for both halves of a run.
func (f *format) join(low, high int32) uint32 {
	if f.narrow {
		return uint32(uint16(low)) | uint32(high)<<16
	}
	return uint32(low + high)
}

func mustDivide(unit, n int) {
	if n <= 0 || n%unit != 0 {
		panic("simd: a side of an integer product is not a whole number of blocks")
	}
}
