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

// format says how both sides of an integer product are rounded.
type format struct {
	inputs, weights limits
	offset          uint8 // added to the inputs, where the instruction wants them unsigned
	narrow          bool
}

// narrow cannot overflow 16 bits. A pair of products is at most 2·127·127. Rounding lengthens the
// 64 values of half a span by at most 4, so by Cauchy–Schwarz their products sum to at most
// (142+4)(220+4) < 2¹⁵. On the way the sum may wrap, as the offset is cancelled modulo 2¹⁶.
var narrow = format{inputs: limits{63, 142}, weights: limits{127, 220}, offset: 64, narrow: true}

// wide returns the format for instructions that sum in 32 bits.
func wide(offset uint8) format {
	full := limits{127, math.MaxFloat32}
	return format{inputs: full, weights: full, offset: offset}
}

// Quantized is the left-hand side of an integer product. Each row holds its rotated values, four
// to a word, and then their scale. The zero value is empty.
type Quantized struct {
	rows, depth int // depth counts words
	data        []uint32
	rotated     []float32
}

// Resize makes room for a matrix, whose rows must then all be set.
func (q *Quantized) Resize(rows, cols int) {
	if cols <= 0 || cols%span != 0 {
		panic("simd: a quantized row must hold whole spans")
	}
	q.rows, q.depth = rows, cols/4
	q.data, q.rotated = resized(q.data, rows*(q.depth+1)), resized(q.rotated, cols)
}

// SetRow rounds x into row i.
func (q *Quantized) SetRow(i int, x []float32) {
	k := active.int8
	k.quantize(q, i, x, k.inputs, k.offset)
}

func (q *Quantized) row(i int) []uint32 { return q.data[i*(q.depth+1):][:q.depth+1] }

func (k *int8Kernels) quantize(q *Quantized, i int, x []float32, within limits, offset uint8) {
	peak, energy := k.rotate(q.rotated, x[:len(q.rotated)])
	scale := max(peak/within.peak, float32(math.Sqrt(float64(energy)))/within.norm, 1e-18)
	row := q.row(i)
	k.round(row, q.rotated, 1/scale, uint32(offset)*0x01010101)
	row[q.depth] = math.Float32bits(scale)
}

// rotateGo sets dst to the Hadamard transforms of x. It returns their largest magnitude, and the
// largest sum of squares over half a span that starts with any of them.
func rotateGo(dst, x []float32) (peak, energy float32) {
	copy(dst, x)
	var previous [2]float32
	for start := 0; start < len(x); start += rotation {
		v := dst[start : start+rotation]
		for distance := 1; distance < rotation; distance *= 2 {
			for i := range v {
				if i&distance == 0 {
					v[i], v[i+distance] = v[i]+v[i+distance], v[i]-v[i+distance]
				}
			}
		}
		var squares [2]float32
		for i, value := range v {
			peak = max(peak, value, -value)
			squares[i/2%2] += value * value
		}
		energy = max(energy, previous[0]+squares[0], previous[1]+squares[1])
		previous = squares
	}
	return peak, energy
}

// roundGo packs the integers nearest to factor·x into bytes, each plus the matching byte of offset.
func roundGo(dst []uint32, x []float32, factor float32, offset uint32) {
	clear(dst[:len(x)/4])
	for i, v := range x {
		shift := i % 4 * 8
		dst[i/4] |= (uint32(int32(math.RoundToEven(float64(factor*v)))) + offset>>shift) & 0xff << shift
	}
}
