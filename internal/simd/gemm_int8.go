package simd

import "math"

// int8Kernels is one implementation of integer products.
type int8Kernels struct {
	format
	rotate func(dst, x []float32) (peak, energy float32)
	round  func(dst []uint32, x []float32, factor float32, offset uint32)
	gemm   gemmKernel[uint32]
	width  int // the outputs that gemm computes
}

// PackedInt8 is the right-hand side of an integer product. It is made of panels, and those of
// lines with a word for each of 16 outputs. Each run of weights that is summed at one width
// follows a line with the sums' starting values, which cancel the inputs' offset. The last line
// holds the outputs' scales.
type PackedInt8 struct {
	outputs, depth int
	data           []uint32
}

// Int8Suits reports whether integer products take weights of this shape, and are faster on this
// processor. The other integer functions may be called only then.
func Int8Suits(b Matrix) bool {
	return active.int8 != nil && b.Rows%(widePanels*panel) == 0 && b.Cols > 0 && b.Cols%span == 0
}

// PackInt8 rounds B, which has a row for each output, for C = A·Bᵀ.
func PackInt8(b Matrix) *PackedInt8 { return active.int8.pack(b) }

// MulInt8 sets C to about A·Bᵀ plus bias in every row, or adds that to it.
func MulInt8(c Matrix, a *Quantized, b *PackedInt8, bias []float32, add bool) {
	active.int8.mul(c, a, b, bias, add)
}

// run returns how many words of a row are summed at one width.
func (f format) run(depth int) int {
	if f.narrow {
		return span / 4
	}
	return depth
}

// lines returns the length of a panel.
func (f format) lines(depth int) int { return depth + depth/f.run(depth) + 1 }

// start returns the word from which the sums over these weights start.
func (f format) start(weights []uint32) uint32 {
	var low, high int32
	for _, w := range weights {
		low += int32(int8(w)) + int32(int8(w>>8))
		high += int32(int8(w>>16)) + int32(int8(w>>24))
	}
	low, high = -low*int32(f.offset), -high*int32(f.offset)
	if f.narrow {
		return uint32(uint16(low)) | uint32(high)<<16
	}
	return uint32(low + high)
}

func (k *int8Kernels) pack(b Matrix) *PackedInt8 {
	var q Quantized
	q.Resize(1, b.Cols)
	run, lines := k.run(q.depth), k.lines(q.depth)
	p := &PackedInt8{b.Rows, q.depth, aligned[uint32](b.Rows * lines)}
	for output := range b.Rows {
		k.quantize(&q, 0, b.Row(output), k.weights, 0)
		column := p.data[whole(output)*lines+output%panel:]
		for from := 0; from < q.depth; from += run {
			weights := q.data[from : from+run]
			column[0] = k.start(weights)
			for i, w := range weights {
				column[(1+i)*panel] = w
			}
			column = column[(1+run)*panel:]
		}
		column[0] = math.Float32bits(math.Float32frombits(q.data[q.depth]) / rotation)
	}
	return p
}

func (k *int8Kernels) mul(c Matrix, a *Quantized, b *PackedInt8, bias []float32, add bool) {
	c.mustBe(a.rows, b.outputs)
	if a.depth != b.depth {
		panic(mismatch)
	}
	lines, stride := k.lines(a.depth), a.depth+1
	for row := 0; row < a.rows; row += band {
		for output := 0; output < b.outputs; output += k.width {
			k.gemm(c.Row(row)[output:], c.Stride, a.data[row*stride:], stride, min(band, a.rows-row), a.depth,
				b.data[output*lines:][:k.width*lines], bias[output:][:k.width], add)
		}
	}
}

// gemmGo multiplies by one panel. It needs no starting values, and nothing in it can overflow.
func (f format) gemmGo(c []float32, cStride int, a []uint32, aStride, rows, depth int, b []uint32, bias []float32, add bool) {
	run, scales := f.run(depth), b[(f.lines(depth)-1)*panel:]
	for i := range rows {
		in, out := a[i*aStride:][:depth+1], c[i*cStride:][:panel]
		if !add {
			clear(out)
		}
		for j := range out {
			sum := 0
			for step, word := range in[:depth] {
				weights := b[(step+step/run+1)*panel+j]
				for shift := 0; shift < 32; shift += 8 {
					sum += int(int8(uint8(word>>shift)-f.offset)) * int(int8(weights>>shift))
				}
			}
			out[j] += float32(sum)*math.Float32frombits(scales[j])*math.Float32frombits(in[depth]) + bias[j]
		}
	}
}
