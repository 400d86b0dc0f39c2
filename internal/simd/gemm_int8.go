package simd

import "math"

// int8Kernels is one implementation of integer products.
type int8Kernels struct {
	*format
	rotate          func(dst, x []float32)
	peaks, energies func(out, x []float32, stride, cols int) // Only a narrow format needs energies.
	round           func(dst []uint32, dstStride int, factors, x []float32, stride, cols int, offset uint32)
	pairSums        func(a []uint32, stride, rows, depth int) // Only a paired format needs these.
	measureColumns  func(out, src []float32, stride, rows int)
	roundColumns    func(dst []uint32, sums []int32, factors, src []float32, stride, rows int)
	gemm            gemmKernels[uint32]
}

// twins returns the portable kernels for a format. They are slower than portable float32, so they
// serve only to check the others.
func (f *format) twins() *int8Kernels {
	return &int8Kernels{
		format: f, rotate: rotateGo, peaks: peaksGo, energies: energiesGo, round: roundGo, pairSums: pairSumsGo,
		measureColumns: measureColumnsGo, roundColumns: roundColumnsGo, gemm: gemmKernels[uint32]{single: f.gemmGo},
	}
}

// Int8Suits reports whether this processor has integer products, and they take matrices whose
// sides are multiples of size. [Quantized] and [PackedInt8] may be used only then.
func Int8Suits(size int) bool { return active.int8 != nil && size%rotation == 0 }

// Int8Padded rounds n up to a number of inputs that integer products take.
func Int8Padded(n int) int { return (n + rotation - 1) / rotation * rotation }

// MulInt8 sets C to the product of A and B plus bias in every row, or adds that to it. bias may
// be nil.
func MulInt8(c Matrix, a *Quantized, b *PackedInt8, bias []float32, add bool) {
	c.mustBe(a.rows, b.outputs)
	if a.depth != b.depth || a.kernels != b.kernels {
		panic(mismatch)
	}
	k := b.kernels
	lines, stride := k.lines(a.depth), a.stride()
	for row := 0; row < a.rows; row += band {
		k.gemm.strips(b.outputs, func(kernel gemmKernel[uint32], output, width int) {
			kernel(c.Data[row*c.Stride+output:], c.Stride, a.data[row*stride:], stride, min(band, a.rows-row), a.depth,
				b.data[output*lines:], biasAt(bias, output, width), add)
		})
	}
}

func (f *format) gemmGo(c []float32, cStride int, a []uint32, aStride, rows, depth int, b []uint32, bias []float32, add bool) {
	for i := range rows {
		in, out := a[i*aStride:][:depth+trailer], c[i*cStride:][:panel]
		if !add {
			clear(out)
		}
		for j := range out {
			column, sum := b[j:], int32(0)
			for from := 0; from < depth; from += f.run(depth) {
				run := in[from:min(from+f.run(depth), depth)]
				if f.paired {
					sum += sumPaired(run, column) - int32(in[depth+1])
				} else {
					sum += f.sumRun(run, column)
				}
				column = column[(1+len(run))*panel:]
			}
			out[j] += float32(sum)*math.Float32frombits(column[0])*math.Float32frombits(in[depth]) + bias[j]
		}
	}
}

// sumRun adds the products of a run of inputs to the first word of a panel's column.
func (f *format) sumRun(run, column []uint32) int32 {
	var halves [2]int32
	for step, word := range run {
		for i := range 4 {
			input := int32(uint8(word >> (8 * i)))
			if f.offset == 0 {
				input = int32(int8(input))
			}
			halves[i/2] += input * int32(int8(column[(1+step)*panel]>>(8*i)))
		}
	}
	if !f.narrow {
		return int32(column[0]) + halves[0] + halves[1]
	}
	return int32(int16(halves[0])+int16(column[0])) + int32(int16(halves[1])+int16(column[0]>>16))
}
