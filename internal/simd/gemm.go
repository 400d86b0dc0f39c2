package simd

import "sync"

const (
	widePanels = 4
	// band is the number of rows multiplied in one pass, so that they stay in cache.
	band = 264
)

// gemmKernel sets the first columns of c, or adds to them, bias + a·b for the panels at the start
// of b. rows and depth are positive.
type gemmKernel[Word any] func(c []float32, cStride int, a []Word, aStride, rows, depth int, b []Word, bias []float32, add bool)

// gemmKernels are the kernels for one panel and for several. The second may be nil.
type gemmKernels[Word any] struct {
	single, wide gemmKernel[Word]
	panels       int // that wide takes, up to widePanels
}

// strips covers the whole panels among the outputs with kernels, and returns where they end.
func (k gemmKernels[Word]) strips(outputs int, run func(kernel gemmKernel[Word], output, width int)) (end int) {
	for ; k.wide != nil && end+k.panels*panel <= outputs; end += k.panels * panel {
		run(k.wide, end, k.panels*panel)
	}
	for ; end+panel <= outputs; end += panel {
		run(k.single, end, panel)
	}
	return end
}

// biasAt returns the part of a bias, which may be nil, for a strip.
func biasAt(bias []float32, output, width int) []float32 {
	if bias == nil {
		return noBias[:]
	}
	return bias[output : output+width]
}

var (
	noBias [widePanels * panel]float32
	edges  = sync.Pool{New: func() any { return new([band * panel]float32) }}
)

// Mul sets C to the product of A and the packed matrix, plus bias in every row. bias may be nil.
func Mul(c, a Matrix, b *Packed, bias []float32) { active.mul(c, a, b, bias, false) }

// MulAdd adds to C what [Mul] would set it to.
func MulAdd(c, a Matrix, b *Packed, bias []float32) { active.mul(c, a, b, bias, true) }

func (s *kernelSet) mul(c, a Matrix, b *Packed, bias []float32, add bool) {
	a.mustBe(c.Rows, b.inputs)
	c.mustBe(a.Rows, b.outputs)
	if b.inputs == 0 { // The kernels take at least one step.
		zeros := &Packed{b.outputs, 1, make([]float32, Padded(b.outputs))}
		s.mul(c, Matrix{noBias[:], a.Rows, 1, 0}, zeros, bias, add)
		return
	}
	for row := 0; row < a.Rows; row += band {
		end := min(row+band, a.Rows)
		s.mulSlab(c.RowRange(row, end), a.RowRange(row, end), b, 0, bias, add)
		for input := slab; input < b.inputs; input += slab {
			s.mulSlab(c.RowRange(row, end), a.RowRange(row, end), b, input, nil, true)
		}
	}
}

// mulSlab multiplies one band of rows by the slab that starts at input.
func (s *kernelSet) mulSlab(c, a Matrix, b *Packed, input int, bias []float32, add bool) {
	depth := min(slab, b.inputs-input)
	output := s.gemm.strips(b.outputs, func(kernel gemmKernel[float32], output, width int) {
		kernel(c.Data[output:], c.Stride, a.Data[input:], a.Stride, a.Rows, depth, b.from(output, input), biasAt(bias, output, width), add)
	})
	if output == b.outputs {
		return
	}
	// The last panel is wider than what is left of C.
	edge := edges.Get().(*[band * panel]float32)
	defer edges.Put(edge)
	s.gemm.single(edge[:], panel, a.Data[input:], a.Stride, a.Rows, depth, b.from(output, input), noBias[:], false)
	for i := range a.Rows {
		row := c.Row(i)[output:]
		for j, v := range edge[i*panel:][:len(row)] {
			if bias != nil {
				v += bias[output+j]
			}
			if add {
				v += row[j]
			}
			row[j] = v
		}
	}
}

func gemmGo(c []float32, cStride int, a []float32, aStride, rows, depth int, b, bias []float32, add bool) {
	for i := range rows {
		out, in := c[i*cStride:][:panel], a[i*aStride:][:depth]
		if !add {
			clear(out)
		}
		for j := 0; j < panel; j += 4 {
			s0, s1, s2, s3 := bias[j], bias[j+1], bias[j+2], bias[j+3]
			for k, v := range in {
				w := (*[4]float32)(b[k*panel+j:])
				s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
			}
			out[j], out[j+1], out[j+2], out[j+3] = out[j]+s0, out[j+1]+s1, out[j+2]+s2, out[j+3]+s3
		}
	}
}
