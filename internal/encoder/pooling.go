package encoder

import (
	"math"
	"slices"

	"labeler/internal/simd"
)

func mean(tokens simd.Matrix) []float32 {
	sum := make([]float32, tokens.Cols)
	simd.Combine(sum, slices.Repeat([]float32{1 / float32(tokens.Rows)}, tokens.Rows), tokens.Data, tokens.Stride)
	return sum
}

func meanAndDeviation(tokens simd.Matrix) []float32 {
	centre := mean(tokens)
	spread := make([]float32, len(centre))
	for i := range tokens.Rows {
		for j, v := range tokens.Row(i)[:len(spread)] {
			difference := v - centre[j]
			spread[j] += difference * difference
		}
	}
	for j, sum := range spread {
		spread[j] = float32(math.Sqrt(float64(sum) / float64(tokens.Rows)))
	}
	return append(centre, spread...)
}

// attentionPool sums up tokens by the attention of one learnt query, followed by a residual MLP.
// With one query, the keys and values of the tokens need not be computed.
type attentionPool struct {
	// probes has a row for each head: its query, taken back through the keys' weights. The keys'
	// bias adds the same to every score, and so does not matter.
	probes           simd.Matrix
	values, project  affine
	norm             norm
	expand, contract *layer
}

func (r *reader) attentionPool(prefix string, precision Precision) attentionPool {
	qkv := affine{
		r.matrix(prefix+"attention.in_proj_weight", 3*r.Width, r.Width),
		r.vector(prefix+"attention.in_proj_bias", 3*r.Width),
	}
	probe := r.vector(prefix+"probe", r.Width)
	pool := attentionPool{project: r.affine(prefix+"attention.out_proj", r.Width, r.Width), norm: r.norm(prefix + "layernorm")}
	expand, contract := r.affine(prefix+"mlp.fc1", r.Hidden, r.Width), r.affine(prefix+"mlp.fc2", r.Width, r.Hidden)
	if r.err != nil {
		return pool
	}
	pool.expand = newLayer(expand, r.arithmetic(precision))
	pool.contract = newLayer(contract, r.arithmetic(precision))
	pool.values = qkv.outputs(2*r.Width, 3*r.Width)
	pool.probes = simd.NewMatrix(r.Heads, r.Width)
	for i, query := range qkv.outputs(0, r.Width).of(probe) {
		simd.Axpy(query*r.temperature(), qkv.weights.Row(r.Width+i), pool.probes.Row(i/r.headSize()))
	}
	return pool
}

func (a attentionPool) of(tokens simd.Matrix) []float32 {
	headSize := tokens.Cols / a.probes.Rows
	weights := make([]float32, tokens.Rows)
	average := make([]float32, tokens.Cols)
	var mixed []float32
	for head := range a.probes.Rows {
		for i := range weights {
			weights[i] = simd.Dot(a.probes.Row(head), tokens.Row(i))
		}
		sum := simd.SoftmaxWeights(weights)
		clear(average)
		for i, weight := range weights {
			simd.Axpy(weight/sum, tokens.Row(i), average)
		}
		mixed = append(mixed, a.values.outputs(head*headSize, (head+1)*headSize).of(average)...)
	}
	pooled := a.project.of(mixed)
	hidden := a.expand.of(a.norm.of(simd.AsMatrix(pooled, 1, len(pooled))).Data)
	simd.GELU(hidden)
	simd.Axpy(1, a.contract.of(hidden), pooled)
	return pooled
}

// normalised scales x to length 1, in place.
func normalised(x []float32) []float32 {
	simd.Scale(x, float32(1/math.Sqrt(float64(simd.Dot(x, x)))), x)
	return x
}
