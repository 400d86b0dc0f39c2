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
	weights *simd.Packed
	bias    []float32
}

func newLayer(a affine) layer { return layer{simd.Pack(a.weights), a.bias} }

func (l layer) set(dst, src simd.Matrix) { simd.Mul(dst, src, l.weights, l.bias) }
func (l layer) add(dst, src simd.Matrix) { simd.MulAdd(dst, src, l.weights, l.bias) }
