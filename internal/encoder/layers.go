package encoder

import "labeler/internal/simd"

type norm struct {
	gain, bias []float32
	epsilon    float32
}

// into norms the tokens into the first rows of memory, and returns those.
func (n norm) into(memory, tokens simd.Matrix) simd.Matrix {
	for i := range tokens.Rows {
		simd.LayerNorm(memory.Row(i), tokens.Row(i), n.gain, n.bias, n.epsilon)
	}
	return memory.RowRange(0, tokens.Rows)
}

// of returns a normed copy of the tokens.
func (n norm) of(tokens simd.Matrix) simd.Matrix {
	return n.into(simd.NewMatrix(tokens.Rows, tokens.Cols), tokens)
}

// arithmetic is how a layer multiplies.
type arithmetic int

const (
	floats arithmetic = iota
	integers
	// centredIntegers rounds the mean token apart from the differences from it, and gives up no bit for
	// speed. The first block needs this: in a blank image its tokens differ by less than a rounding step.
	centredIntegers
)

// layer is an affine map that is ready to be applied to every token.
type layer struct {
	arithmetic arithmetic
	floats     *simd.Packed
	integers   *simd.PackedInt8
	bias       []float32
}

func newLayer(a affine, how arithmetic) *layer {
	l := &layer{arithmetic: how, bias: a.bias}
	switch how {
	case floats:
		l.floats = simd.Pack(a.weights)
	case integers:
		l.integers = simd.PackWeights(a.weights)
	case centredIntegers:
		l.integers = simd.PackInt8(a.weights)
	}
	return l
}

// set makes dst the layer's output.
func (l *layer) set(dst simd.Matrix, in *input) { l.apply(dst, in, false) }

// add adds the layer's output to dst.
func (l *layer) add(dst simd.Matrix, in *input) { l.apply(dst, in, true) }

// of maps one vector.
func (l *layer) of(x []float32) []float32 {
	var in input
	in.set(l, simd.AsMatrix(x, 1, len(x)), asTheyAre)
	out := simd.NewMatrix(1, len(l.bias))
	l.set(out, &in)
	return out.Data
}

func (l *layer) apply(dst simd.Matrix, in *input, add bool) {
	switch {
	case l.arithmetic == integers:
		simd.MulInt8(dst, &in.rounded, l.integers, l.bias, add)
	case l.arithmetic == centredIntegers:
		ofMean := simd.NewMatrix(1, dst.Cols)
		simd.MulInt8(ofMean, &in.mean, l.integers, l.bias, false)
		simd.MulInt8(dst, &in.rounded, l.integers, ofMean.Data, add)
	case add:
		simd.MulAdd(dst, in.floats, l.floats, l.bias)
	default:
		simd.Mul(dst, in.floats, l.floats, l.bias)
	}
}

// input holds tokens as a layer takes them. It serves all layers of one width and arithmetic.
type input struct {
	floats        simd.Matrix
	rounded, mean simd.Quantized
}

// set takes what prepare makes of the tokens, which it may be given a few at a time. It may
// overwrite what prepare returns.
func (in *input) set(l *layer, tokens simd.Matrix, prepare func(simd.Matrix) simd.Matrix) {
	switch l.arithmetic {
	case floats:
		in.floats = prepare(tokens)
	case integers:
		in.rounded.Resize(tokens.Rows, l.integers)
		for first, some := range tokens.Bands(simd.CachedRows(tokens.Cols)) {
			in.rounded.SetRows(first, prepare(some))
		}
	case centredIntegers:
		prepared := prepare(tokens)
		in.mean.Set(subtractMean(prepared), l.integers)
		in.rounded.Set(prepared, l.integers)
	}
}

// setMixed takes the output of attention, which in integers comes rotated. It may overwrite it.
func (in *input) setMixed(l *layer, mixed simd.Matrix) {
	switch l.arithmetic {
	case floats:
		in.floats = mixed
	case integers:
		in.rounded.SetRotated(mixed, l.integers)
	case centredIntegers:
		in.mean.SetRotated(subtractMean(mixed), l.integers)
		in.rounded.SetRotated(mixed, l.integers)
	}
}

func asTheyAre(tokens simd.Matrix) simd.Matrix { return tokens }
