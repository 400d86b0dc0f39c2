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

// unlimited is a length that no row of bytes reaches.
const unlimited = 1e9

// limits bound a row before it is rounded: every value by peak, and by norm the Euclidean length
// of each half of a span.
type limits struct{ peak, norm float32 }

// scale returns what to divide a row by, given its largest magnitude and sum of squares.
func (l limits) scale(peak, energy float32) float32 {
	const smallest = 1e-15 // The product of two scales must not be denormal.
	scale := float32(smallest)
	// Comparisons are quicker than max, which looks for NaN.
	if byPeak := peak / l.peak; byPeak > scale {
		scale = byPeak
	}
	if energy > scale*scale*l.norm*l.norm {
		scale = float32(math.Sqrt(float64(energy))) / l.norm
	}
	return scale
}

// format says how the sides of an integer product are rounded.
type format struct {
	inputs, softmax, weights limits
	offset                   uint8 // makes inputs unsigned; 0 if the instruction takes signed ones
	narrow                   bool
	// paired multiplies two of every three words at once, after Winograd (1968):
	//
	//	(a₀+b₁)(a₁+b₀) = a₀b₀ + a₁b₁ + a₀a₁ + b₀b₁
	//
	// Each side sums its own unwanted products beforehand. The two additions go to units that would
	// stand idle. Their results must fit a byte, which costs each side a bit.
	paired bool
}

var (
	// narrow cannot overflow 16 bits. A pair of products is at most 2·127·127. Rounding lengthens
	// the 64 values of half a span by at most 4, so by Cauchy–Schwarz their products sum to at most
	// (142+4)(220+4) < 2¹⁵. On the way a sum may wrap, as the offset is cancelled modulo 2¹⁶.
	narrow = format{inputs: limits{63, 142}, softmax: limits{127, 142}, weights: limits{127, 220}, offset: 64, narrow: true}

	// unsigned and signed are for instructions that sum in 32 bits.
	unsigned = format{inputs: fullByte, softmax: limits{255, unlimited}, weights: fullByte, offset: 128}
	signed   = format{inputs: fullByte, softmax: fullByte, weights: fullByte}

	paired = format{inputs: limits{63, unlimited}, weights: limits{64, unlimited}, offset: 128, paired: true}

	fullByte = limits{127, unlimited}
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
