package encoder

import (
	"slices"

	"labeler/internal/simd"
)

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

// inputs returns the share of the inputs [from, to) in the map. The first share has the bias.
func (a affine) inputs(from, to int) affine {
	if from > 0 {
		a.bias = make([]float32, len(a.bias))
	}
	return affine{a.weights.ColRange(from, to), a.bias}
}

// scaleOutputs multiplies output i by factor(i).
func (a affine) scaleOutputs(factor func(i int) float32) affine {
	for i := range a.bias {
		simd.Scale(a.weights.Row(i), factor(i), a.weights.Row(i))
		a.bias[i] *= factor(i)
	}
	return a
}

// rotateOutputs makes the map give what [simd.Rotate] would make of its outputs.
func (a affine) rotateOutputs() {
	simd.RotateColumns(a.weights)
	simd.Rotate(a.bias)
}

// joined returns a map to the outputs of all the parts, whose rows have no gaps.
func joined(parts ...affine) affine {
	var weights, biases [][]float32
	for _, part := range parts {
		weights = append(weights, part.weights.Data[:part.weights.Rows*part.weights.Cols])
		biases = append(biases, part.bias)
	}
	bias := slices.Concat(biases...)
	return affine{simd.AsMatrix(slices.Concat(weights...), len(bias), parts[0].weights.Cols), bias}
}
