package simd

import "math"

// Quantized is the left-hand side of an integer product. Each row holds its values, four to a
// word, and then their scale. The zero value is empty.
type Quantized struct {
	rows, depth int // depth counts words
	data        []uint32
	rotated     []float32
}

// Resize makes room for a matrix, whose rows must then all be set. cols is a multiple of 16.
func (q *Quantized) Resize(rows, cols int) {
	mustDivide(block, cols)
	q.rows, q.depth = rows, cols/4
	q.data, q.rotated = resized(q.data, rows*(q.depth+1)), resized(q.rotated, cols)
}

// SetRow rounds x into row i, for a product with [PackedInt8.Set]. Its length is a multiple of 64.
func (q *Quantized) SetRow(i int, x []float32) { active.setRow(q, i, x) }

// SetSoftmaxRow rounds the softmax of x into row i, for a product with [PackedInt8.SetColumns].
// It overwrites x. Weights under about 1/250 of the largest are lost.
func (q *Quantized) SetSoftmaxRow(i int, x []float32) { active.setSoftmaxRow(q, i, x) }

func (q *Quantized) row(i int) []uint32 { return q.data[i*(q.depth+1):][:q.depth+1] }

func (s *kernelSet) setRow(q *Quantized, i int, x []float32) {
	mustDivide(rotation, len(q.rotated))
	k, row := s.int8, q.row(i)
	scale := k.inputs.scale(k.rotate(q.rotated, x[:len(q.rotated)]))
	k.round(row, q.rotated, 1/scale, uint32(k.offset)*0x01010101)
	row[q.depth] = math.Float32bits(scale / rotation)
}

func (s *kernelSet) setSoftmaxRow(q *Quantized, i int, x []float32) {
	k, row := s.int8, q.row(i)
	x = x[:4*q.depth]
	sum, energy := s.softmax(x), float32(0)
	if k.narrow {
		energy = s.dot(x, x)
	}
	scale := k.softmax.scale(1, energy)
	if last := len(x) - rotation; last < 0 {
		roundGo(row, x, 1/scale, 0)
	} else { // The kernel takes 64 values at a time, so the last 64 may overlap the others.
		k.round(row, x[:len(x)/rotation*rotation], 1/scale, 0)
		k.round(row[last/4:], x[last:], 1/scale, 0)
	}
	row[q.depth] = math.Float32bits(scale / sum)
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
		dst[i/4] |= (uint32(nearest(factor*v)) + offset>>shift) & 0xff << shift
	}
}
