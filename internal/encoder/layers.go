package encoder

import "labeler/internal/simd"

// block is one transformer block. Its layer scales are folded into project and contract, and the
// attention's 1/√d into the queries.
type block struct {
	attentionNorm, mlpNorm norm
	qkv, project           *layer
	expand, contract       *layer
}

type norm struct {
	gain, bias []float32
	epsilon    float32
}

func (n norm) apply(dst, src simd.Matrix) {
	for i := range src.Rows {
		simd.LayerNorm(dst.Row(i), src.Row(i), n.gain, n.bias, n.epsilon)
	}
}

// of returns a normed copy of the tokens.
func (n norm) of(tokens simd.Matrix) simd.Matrix {
	out := simd.NewMatrix(tokens.Rows, tokens.Cols)
	n.apply(out, tokens)
	return out
}

// affine is the map x ↦ weights·x + bias, as the model file holds it.
type affine struct {
	weights simd.Matrix
	bias    []float32
}

// of maps one vector.
func (a affine) of(x []float32) []float32 {
	out := make([]float32, len(a.bias))
	for i, bias := range a.bias {
		out[i] = simd.Dot(a.weights.Row(i), x) + bias
	}
	return out
}

// outputs returns the map to the outputs [from, to) alone.
func (a affine) outputs(from, to int) affine {
	return affine{a.weights.RowRange(from, to), a.bias[from:to]}
}

// scaleOutputs multiplies output i by factor(i).
func (a affine) scaleOutputs(factor func(i int) float32) affine {
	for i := range a.bias {
		simd.Scale(a.weights.Row(i), factor(i), a.weights.Row(i))
		a.bias[i] *= factor(i)
	}
	return a
}

// arithmetic is how a layer multiplies.
type arithmetic int

const (
	floats arithmetic = iota
	integers
	// centredIntegers multiplies the mean token in float32, and rounds only the differences from it.
	// The first block needs this: in a blank image its tokens differ by less than a rounding step.
	centredIntegers
)

// layer is an affine map that is ready to be applied to every token.
type layer struct {
	arithmetic arithmetic
	activation func([]float32) // applied to the input first; may be nil
	floats     simd.Packed
	integers   simd.PackedInt8
	bias       []float32
}

func newLayer(a affine, how arithmetic, activation func([]float32)) *layer {
	if a.weights.Rows == 0 { // The model file lacks it, which its reader reports.
		return nil
	}
	l := &layer{arithmetic: how, activation: activation, bias: a.bias}
	if how != integers {
		l.floats.Set(a.weights)
	}
	if how != floats {
		l.integers.Set(a.weights)
	}
	return l
}

// apply sets dst to the layer's output, or adds that to it. It may overwrite src.
func (l *layer) apply(dst, src simd.Matrix, rounded *simd.Quantized, add bool) {
	switch l.arithmetic {
	case floats:
		l.activate(src)
		if add {
			simd.MulAdd(dst, src, &l.floats, l.bias)
		} else {
			simd.Mul(dst, src, &l.floats, l.bias)
		}
	case integers:
		rounded.Resize(src.Rows, src.Cols)
		for i := range src.Rows {
			l.activate(src.RowRange(i, i+1)) // A row is rounded while it is in cache.
			rounded.SetRow(i, src.Row(i))
		}
		simd.MulInt8(dst, rounded, &l.integers, l.bias, add)
	case centredIntegers:
		l.activate(src)
		bias := simd.NewMatrix(1, dst.Cols)
		simd.Mul(bias, simd.AsMatrix(subtractMean(src), 1, src.Cols), &l.floats, l.bias)
		rest := layer{arithmetic: integers, integers: l.integers, bias: bias.Data}
		rest.apply(dst, src, rounded, add)
	}
}

func (l *layer) activate(m simd.Matrix) {
	for i := 0; l.activation != nil && i < m.Rows; i++ {
		l.activation(m.Row(i))
	}
}
