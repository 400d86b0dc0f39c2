package encoder

import (
	"math"

	"labeler/internal/simd"
)

// queryBand is the number of tokens that attend at a time, so that their scores stay in cache.
const queryBand = 24

// attention computes softmax(Q·Kᵀ)·V for a fixed number of tokens.
type attention struct {
	shape
	precision Precision
	scores    simd.Matrix
	padding   []float32 // added to scores, so that the keys that only fill a vector get no weight

	keys, values         simd.Packed
	keyBytes, valueBytes simd.PackedInt8
	queries, weights     simd.Quantized
}

func newAttention(tokens int, s shape, precision Precision) *attention {
	padding := make([]float32, simd.Padded(tokens))
	for i := tokens; i < len(padding); i++ {
		padding[i] = -math.MaxFloat32 / 2
	}
	return &attention{shape: s, precision: precision, scores: simd.NewMatrix(queryBand, len(padding)), padding: padding}
}

// run fills out, which has a row for each token. qkv has the queries, keys and values side by
// side, padded with rows of zeros; it may be overwritten.
func (a *attention) run(out, qkv simd.Matrix) {
	var centre []float32
	if a.precision == Int8 {
		centre = subtractMean(qkv.RowRange(0, out.Rows).ColRange(a.Width, 3*a.Width))[a.Width:]
	}
	for from := 0; from < a.Width; from += a.headSize() {
		to := from + a.headSize()
		q, k, v := qkv.ColRange(from, to), qkv.ColRange(a.Width+from, a.Width+to), qkv.ColRange(2*a.Width+from, 2*a.Width+to)
		if a.precision == Int8 {
			a.int8Head(out.ColRange(from, to), q, k, v, centre[from:to])
		} else {
			a.floatHead(out.ColRange(from, to), q, k, v)
		}
	}
}

func (a *attention) floatHead(out, q, k, v simd.Matrix) {
	a.keys.Set(k)
	a.values.SetColumns(v.RowRange(0, out.Rows))
	var sums [queryBand]float32
	for from := 0; from < out.Rows; from += queryBand {
		to := min(from+queryBand, out.Rows)
		scores, mixed := a.scores.RowRange(0, to-from), out.RowRange(from, to)
		simd.Mul(scores, q.RowRange(from, to), &a.keys, a.padding)
		for i := range scores.Rows {
			sums[i] = simd.SoftmaxWeights(scores.Row(i))
		}
		simd.Mul(mixed, scores.ColRange(0, out.Rows), &a.values, nil)
		for i := range mixed.Rows {
			simd.Scale(mixed.Row(i), 1/sums[i], mixed.Row(i))
		}
	}
}

// int8Head takes centred keys and values. Centring the keys leaves the softmax as it is, and
// spends their bits on what differs between them. Centring the values means that weights which
// round to zero go to the mean value, and are not lost.
func (a *attention) int8Head(out, q, k, v simd.Matrix, meanValue []float32) {
	a.keyBytes.Set(k)
	a.valueBytes.SetColumns(v)
	for from := 0; from < out.Rows; from += queryBand {
		to := min(from+queryBand, out.Rows)
		scores := a.scores.RowRange(0, to-from)
		a.queries.Resize(scores.Rows, q.Cols)
		for i := range scores.Rows {
			a.queries.SetRow(i, q.Row(from+i))
		}
		simd.MulInt8(scores, &a.queries, &a.keyBytes, a.padding, false)
		a.weights.Resize(scores.Rows, scores.Cols)
		for i := range scores.Rows {
			a.weights.SetSoftmaxRow(i, scores.Row(i))
		}
		simd.MulInt8(out.RowRange(from, to), &a.weights, &a.valueBytes, meanValue, false)
	}
}

// subtractMean centres the rows of m, and returns what it took from them.
func subtractMean(m simd.Matrix) []float32 {
	centre := mean(m)
	for i := range m.Rows {
		simd.Axpy(-1, centre, m.Row(i))
	}
	return centre
}
