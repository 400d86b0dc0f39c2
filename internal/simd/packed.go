package simd

const (
	// panel is the number of outputs whose weights are stored together.
	panel = 16
	// slab is the number of inputs multiplied in one pass, so that a panel stays in cache.
	slab = 384
)

// Packed is the right-hand side of a product, laid out for the kernels: slabs of inputs, each
// holding panels of outputs, each holding for every input its 16 weights. The zero value is empty;
// setting it again reuses its memory.
type Packed struct {
	outputs, inputs int
	data            []float32
}

// Pack prepares B, which has a row for each output, for C = A·Bᵀ.
func Pack(b Matrix) *Packed {
	p := new(Packed)
	p.Set(b)
	return p
}

// Set prepares B, which has a row for each output, for C = A·Bᵀ.
func (p *Packed) Set(b Matrix) { active.set(p, b) }

func (s *kernelSet) set(p *Packed, b Matrix) {
	b.mustBe(b.Rows, b.Cols)
	p.fill(b.Rows, b.Cols, func(dst []float32, output, outputs, input, inputs int) {
		if outputs == panel && inputs%4 == 0 {
			s.transpose(dst, b.Data[output*b.Stride+input:], b.Stride)
			return
		}
		for j := range outputs {
			for k, v := range b.Row(output + j)[input : input+inputs] {
				dst[k*panel+j] = v
			}
		}
	})
}

// SetColumns prepares B, which has a column for each output, for C = A·B.
func (p *Packed) SetColumns(b Matrix) {
	p.fill(b.Cols, b.Rows, func(dst []float32, output, outputs, input, inputs int) {
		for k := range inputs {
			copy(dst[k*panel:], b.Row(input + k)[output:output+outputs])
		}
	})
}

// fill sizes p and has each panel written by write.
func (p *Packed) fill(outputs, inputs int, write func(dst []float32, output, outputs, input, inputs int)) {
	p.outputs, p.inputs = outputs, inputs
	p.data = resized(p.data, Padded(outputs)*inputs)
	for input := 0; input < inputs; input += slab {
		depth := min(slab, inputs-input)
		for output := 0; output < outputs; output += panel {
			dst := p.from(output, input)[:depth*panel]
			if outputs-output < panel {
				clear(dst)
			}
			write(dst, output, min(panel, outputs-output), input, depth)
		}
	}
}

// from returns the data from the panel that starts at this output and input.
func (p *Packed) from(output, input int) []float32 {
	return p.data[input*Padded(p.outputs)+output*min(slab, p.inputs-input):]
}

// transposeGo fills dst with lines that each hold one column of 16 rows. There are a positive
// multiple of four lines.
func transposeGo(dst, src []float32, stride int) {
	for i := range dst {
		dst[i] = src[i%panel*stride+i/panel]
	}
}

// Padded rounds n up to a width that the kernels take without a slower tail.
func Padded(n int) int { return whole(n + block - 1) }
