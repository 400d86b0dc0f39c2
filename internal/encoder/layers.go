package encoder

import "labeler/internal/simd"

// block is one transformer block. Its layer scales are folded into project and contract, and the
// attention's 1/√d into the queries.
type block struct {
	attentionNorm, mlpNorm norm
	qkv, project           layer
	expand, contract       layer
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

// affine is the map x ↦ weights·x + bias, as the model file holds it.
type affine struct {
	weights simd.Matrix
	bias    []float32
}

// scaleOutputs multiplies output i by factor(i).
func (a affine) scaleOutputs(factor func(i int) float32) affine {
	for i := range a.bias {
		simd.Scale(a.weights.Row(i), factor(i), a.weights.Row(i))
		a.bias[i] *= factor(i)
	}
	return a
}

// layer is an affine map that is ready to be applied to every token.
type layer struct {
	activation func([]float32) // applied to the input first, in place; may be nil
	floats     *simd.Packed
	bytes      *simd.PackedInt8 // in place of floats
	bias       []float32
}

func newLayer(a affine, precision Precision, activation func([]float32)) layer {
	if precision == Int8 && a.weights.Rows > 0 {
		bytes := new(simd.PackedInt8)
		bytes.Set(a.weights)
		return layer{activation: activation, bytes: bytes, bias: a.bias}
	}
	return layer{activation: activation, floats: simd.Pack(a.weights), bias: a.bias}
}

// apply sets dst to the layer's output, or adds that to it.
func (l layer) apply(dst, src simd.Matrix, scratch *simd.Quantized, add bool) {
	if l.bytes != nil {
		scratch.Resize(src.Rows, src.Cols)
	}
	for i := range src.Rows {
		if l.activation != nil {
			l.activation(src.Row(i))
		}
		if l.bytes != nil {
			scratch.SetRow(i, src.Row(i))
		}
	}
	switch {
	case l.bytes != nil:
		simd.MulInt8(dst, scratch, l.bytes, l.bias, add)
	case add:
		simd.MulAdd(dst, src, l.floats, l.bias)
	default:
		simd.Mul(dst, src, l.floats, l.bias)
	}
}
