package simd

// WeightBits is the fixed-point precision of a [Filter]'s weights. It is Pillow's, whose bytes a filter can thus match.
const WeightBits = 22

// rowsAtOnce is the number of rows that filterAcross takes.
const rowsAtOnce = 4

// Filter resamples opaque RGBA pixels along one axis. Each output is a weighted sum of a run of inputs.
type Filter struct {
	// Every run is padded to a length of taps.
	inputs, taps    int
	starts, weights []int32
}

// NewFilter returns a filter with no outputs yet, for runs of up to longest inputs.
func NewFilter(inputs, longest int) *Filter {
	if min(inputs, longest) < 1 {
		panic("simd: a filter needs inputs")
	}
	return &Filter{inputs: inputs, taps: min(longest+longest%2, inputs)}
}

// Add appends an output, whose run starts at the input first.
func (f *Filter) Add(first int, weights []int32) {
	start := min(max(first, 0), f.inputs-f.taps)
	f.starts = append(f.starts, int32(start))
	f.weights = append(f.weights, make([]int32, f.taps)...)
	copy(f.weightsOf(len(f.starts) - 1)[first-start:], weights)
}

func (f *Filter) weightsOf(output int) []int32 { return f.weights[output*f.taps:][:f.taps] }

// Across filters each row of src, whose rows start stride bytes apart. Those of dst have no gap between them.
func (f *Filter) Across(dst, src []uint8, stride, rows int) {
	width := 4 * len(f.starts)
	mustHold(dst, rows*width)
	mustHold(src[4*f.inputs:], (rows-1)*stride)
	if rows < rowsAtOnce || f.taps%2 == 1 {
		for y := range rows {
			filterRow(dst[y*width:], src[y*stride:], f.starts, f.weights, f.taps)
		}
		return
	}
	for next := 0; next < rows; next += rowsAtOnce {
		y := min(next, rows-rowsAtOnce)
		imageKernelsFor(len(f.starts)).filterAcross(dst[y*width:], src[y*stride:], stride, f.starts, f.weights, f.taps)
	}
}

// Down is Across for columns.
func (f *Filter) Down(dst, src []uint8, stride, columns int) {
	width := 4 * columns
	mustHold(src[width:], (f.inputs-1)*stride)
	for y, start := range f.starts {
		imageKernelsFor(columns).filterDown(dst[y*width:][:width], src[int(start)*stride:], stride, f.weightsOf(y))
	}
}

func filterAcrossGo(dst, src []uint8, stride int, starts, weights []int32, taps int) {
	for y := range rowsAtOnce {
		filterRow(dst[4*y*len(starts):], src[y*stride:], starts, weights, taps)
	}
}

func filterRow(dst, src []uint8, starts, weights []int32, taps int) {
	for x, start := range starts {
		blend(dst[4*x:], src[4*start:], 4, weights[x*taps:][:taps])
	}
}

func filterDownGo(dst, src []uint8, stride int, weights []int32) {
	for x := 0; x < len(dst); x += 4 {
		blend(dst[x:], src[x:], stride, weights)
	}
}

// blend stores the weighted sum of pixels that lie step bytes apart.
func blend(dst, src []uint8, step int, weights []int32) {
	const half = 1 << (WeightBits - 1)
	var r, g, b int32
	for i, w := range weights {
		p := src[i*step:][:3]
		r += int32(p[0]) * w
		g += int32(p[1]) * w
		b += int32(p[2]) * w
	}
	putPixel(dst, (r+half)>>WeightBits, (g+half)>>WeightBits, (b+half)>>WeightBits)
}
