package simd

import "math"

// PackedInt8 is the right-hand side of an integer product. It is made of panels, and those of
// lines with a word for each of 16 outputs. Each run of weights follows a line with the values
// that its sums start from, which cancel the inputs' offset. The last line holds the outputs'
// scales. The zero value is empty; setting it again reuses its memory.
type PackedInt8 struct {
	kernels        *int8Kernels
	outputs, depth int // depth counts words
	data           []uint32

	rotated, columns []float32
	measures         [3 * panel]float32
	factors          [panel]float32
	sums             [2 * panel]int32
}

// PackInt8 rounds B, which has a row for each output, for C = A·Bᵀ. Its rows are a multiple of 16,
// and its columns of 64.
func PackInt8(b Matrix) *PackedInt8 { return active.pack(active.int8, b) }

// PackWeights is [PackInt8] for products that may give up a bit of precision for speed.
func PackWeights(b Matrix) *PackedInt8 {
	if active.paired != nil && b.Cols%PairedInputs == 0 {
		return active.pack(active.paired, b)
	}
	return PackInt8(b)
}

func (s *kernelSet) pack(k *int8Kernels, b Matrix) *PackedInt8 {
	var p PackedInt8
	s.setRows(&p, k, b, false)
	return &PackedInt8{kernels: k, outputs: p.outputs, depth: p.depth, data: p.data}
}

// LayInOrder moves matrices next to each other, in the order in which they are used. A product
// fetches what follows its matrix from memory while it runs, and so the next need not wait.
func LayInOrder(matrices []*PackedInt8) {
	total := 0
	for _, p := range matrices {
		total += len(p.data)
	}
	memory := aligned[uint32](total)
	for _, p := range matrices {
		size := copy(memory, p.data)
		p.data = memory[:size]
		memory = memory[size:]
	}
}

// SetRotated is [PackInt8] for rows that have been through [Rotate].
func (p *PackedInt8) SetRotated(b Matrix) { active.setRows(p, active.int8, b, true) }

// SetColumns rounds B, which has a column for each output, for C = softmax(A)·B. Both its sides
// are multiples of 16.
func (p *PackedInt8) SetColumns(b Matrix) { active.int8.setColumns(p, b) }

func (s *kernelSet) setRows(p *PackedInt8, k *int8Kernels, b Matrix, isRotated bool) {
	mustDivide(rotation, b.Cols)
	b.mustBe(b.Rows, b.Cols)
	k.resize(p, b.Rows, b.Cols)
	p.columns = resized(p.columns, panel*b.Cols)
	for output := 0; output < b.Rows; output += panel {
		rows := b.RowRange(output, output+panel)
		if !isRotated {
			rows = k.rotateInto(&p.rotated, rows)
		}
		s.transpose(p.columns, rows.Data, rows.Stride)
		k.setPanel(p, output, AsMatrix(p.columns, b.Cols, panel), k.offset)
		if k.paired {
			pair(p.data[output*k.lines(p.depth):], p.depth)
		}
	}
}

func (k *int8Kernels) setColumns(p *PackedInt8, b Matrix) {
	b.mustBe(b.Rows, b.Cols)
	k.resize(p, b.Cols, b.Rows)
	for output := 0; output < b.Cols; output += panel {
		k.setPanel(p, output, b.ColRange(output, output+panel), 0)
	}
}

func (k *int8Kernels) resize(p *PackedInt8, outputs, inputs int) {
	mustDivide(panel, outputs)
	mustDivide(block, inputs)
	p.kernels = k
	p.outputs = outputs
	p.depth = inputs / 4
	p.data = resized(p.data, outputs*k.lines(p.depth))
}

// setPanel rounds 16 columns into the panel that starts at output.
func (k *int8Kernels) setPanel(p *PackedInt8, output int, b Matrix, offset uint8) {
	run, dst := 4*k.run(p.depth), p.data[output*k.lines(p.depth):]
	var scales [panel]float32
	for from := 0; from < b.Rows; from += run {
		k.measureColumns(p.measures[:], b.Data[from*b.Stride:], b.Stride, min(run, b.Rows-from))
		for j := range scales {
			scale := k.weights.scale(p.measures[j], max(p.measures[panel+j], p.measures[2*panel+j]))
			if scale > scales[j] {
				scales[j] = scale
			}
		}
	}
	for j, scale := range scales {
		p.factors[j] = 1 / scale
	}
	for from := 0; from < b.Rows; from += run {
		rows := min(run, b.Rows-from)
		k.roundColumns(dst[panel:], p.sums[:], p.factors[:], b.Data[from*b.Stride:], b.Stride, rows)
		for j := range panel {
			dst[j] = k.join(-int32(offset)*p.sums[j], -int32(offset)*p.sums[panel+j])
		}
		dst = dst[(1+rows/4)*panel:]
	}
	for j, scale := range scales {
		dst[j] = math.Float32bits(scale)
	}
}

// measureColumnsGo writes three lines about 16 columns: their largest magnitudes, and their sums
// of squares over the first two, and over the last two, of every four rows.
func measureColumnsGo(out, src []float32, stride, rows int) {
	clear(out)
	for i := range rows {
		for j, v := range src[i*stride:][:panel] {
			out[j] = max(out[j], v, -v)
			out[(1+i/2%2)*panel+j] += v * v
		}
	}
}

// roundColumnsGo scales and rounds 16 columns, four rows to a line. sums gets two lines: the sums
// over the first two, and over the last two, of every four rows.
func roundColumnsGo(dst []uint32, sums []int32, factors, src []float32, stride, rows int) {
	clear(dst[:rows/4*panel])
	clear(sums)
	for i := range rows {
		for j, v := range src[i*stride:][:panel] {
			rounded := nearest(factors[j] * v)
			sums[i/2%2*panel+j] += rounded
			dst[i/4*panel+j] |= uint32(uint8(rounded)) << (i % 4 * 8)
		}
	}
}

func nearest(v float32) int32 { return int32(math.RoundToEven(float64(v))) }
