package simd

import "math"

const (
	// trailer is the number of words after a row's values: their scale, and a paired format's sum.
	trailer = 2
	// cachedValues is about as many as the nearest cache holds, beside their rotated copy.
	cachedValues = 3072
)

// Quantized is the left-hand side of an integer product. Each row holds its values, four to a
// word, and then a trailer. The zero value is empty; setting it again reuses its memory.
type Quantized struct {
	kernels     *int8Kernels
	rows, depth int // depth counts words
	data        []uint32

	rotated []float32
	// These have a value for each row that is being rounded.
	peaks, energies, units, factors []float32
}

// CachedRows returns how many rows of this length can go through several kernels in the nearest cache.
func CachedRows(cols int) int { return max(cachedValues/cols, 1) }

// Resize makes room for a product with b. The rows must then all be set.
func (q *Quantized) Resize(rows int, b *PackedInt8) {
	q.kernels = b.kernels
	q.rows = rows
	q.depth = b.depth
	q.data = resized(q.data, rows*q.stride())
}

// Set rounds m, for a product with b.
func (q *Quantized) Set(m Matrix, b *PackedInt8) {
	q.Resize(m.Rows, b)
	q.SetRows(0, m)
}

// SetRows rounds m into the rows that start at first.
func (q *Quantized) SetRows(first int, m Matrix) {
	for from, part := range m.Bands(CachedRows(m.Cols)) {
		q.setRotated(first+from, q.kernels.rotateInto(&q.rotated, part))
	}
}

// SetRotated is Set for rows that have been through [Rotate].
func (q *Quantized) SetRotated(m Matrix, b *PackedInt8) {
	q.Resize(m.Rows, b)
	for from, part := range m.Bands(CachedRows(m.Cols)) {
		q.setRotated(from, part)
	}
}

// SetSoftmax rounds the softmax of each row of m, for a product with b, which comes from
// [PackedInt8.SetColumns]. It overwrites m. Weights under about 1/250 of the largest are lost.
func (q *Quantized) SetSoftmax(m Matrix, b *PackedInt8) {
	q.Resize(m.Rows, b)
	q.prepare(m)
	SoftmaxRows(q.units, m)
	for i := range q.peaks {
		q.peaks[i] = 1
	}
	q.round(0, m, q.kernels.softmax, 0)
}

func (q *Quantized) stride() int { return q.depth + trailer }

func (q *Quantized) prepare(m Matrix) {
	m.mustBe(m.Rows, 4*q.depth)
	q.peaks = resized(q.peaks, m.Rows)
	q.energies = resized(q.energies, m.Rows)
	q.units = resized(q.units, m.Rows)
	q.factors = resized(q.factors, m.Rows)
}

func (q *Quantized) setRotated(first int, m Matrix) {
	mustDivide(rotation, m.Cols)
	q.prepare(m)
	q.kernels.peaks(q.peaks, m.Data, m.Stride, m.Cols)
	for i := range q.units {
		q.units[i] = rotation
	}
	q.round(first, m, q.kernels.inputs, q.kernels.offset)
}

// round fills rows from first with those of m, divided by their units. Their peaks are known.
func (q *Quantized) round(first int, m Matrix, within limits, offset uint8) {
	k, stride := q.kernels, q.stride()
	dst := q.data[first*stride:][:m.Rows*stride]
	if k.narrow {
		k.energies(q.energies, m.Data, m.Stride, m.Cols)
	}
	for i := range q.factors {
		scale := within.scale(q.peaks[i], q.energies[i])
		q.factors[i] = 1 / scale
		dst[i*stride+q.depth] = math.Float32bits(scale / q.units[i])
	}
	offsets := uint32(offset) * 0x01010101
	if last := m.Cols - rotation; last < 0 {
		roundGo(dst, stride, q.factors, m.Data, m.Stride, m.Cols, offsets)
	} else { // The kernel takes 64 values at a time, so the last 64 may overlap the others.
		k.round(dst, stride, q.factors, m.Data, m.Stride, m.Cols/rotation*rotation, offsets)
		if m.Cols%rotation != 0 {
			k.round(dst[last/4:], stride, q.factors, m.Data[last:], m.Stride, rotation, offsets)
		}
	}
	if k.paired {
		k.pairSums(dst, stride, m.Rows, q.depth)
	}
}

// peaksGo gives the largest magnitude in each row.
func peaksGo(out, x []float32, stride, cols int) {
	for i := range out {
		out[i] = 0
		for _, v := range x[i*stride:][:cols] {
			out[i] = max(out[i], v, -v)
		}
	}
}

// energiesGo gives the largest sum of squares over half a span in each row.
func energiesGo(out, x []float32, stride, cols int) {
	for i := range out {
		out[i] = 0
		for start := 0; start < cols; start += span {
			var squares [2]float32
			for j, v := range x[i*stride:][start:min(start+span, cols)] {
				squares[j/2%2] += v * v
			}
			out[i] = max(out[i], squares[0], squares[1])
		}
	}
}

// roundGo packs the integers nearest to each row times its factor into bytes, each plus the
// matching byte of offset.
func roundGo(dst []uint32, dstStride int, factors, x []float32, stride, cols int, offset uint32) {
	for i, factor := range factors {
		words := dst[i*dstStride:][:cols/4]
		clear(words)
		for j, v := range x[i*stride:][:cols] {
			shift := j % 4 * 8
			words[j/4] |= (uint32(nearest(factor*v)) + offset>>shift) & 0xff << shift
		}
	}
}
