package encoder

import (
	"math"

	"labeler/internal/simd"
)

// queryBand is the number of tokens that attend at a time, so that their scores stay in cache.
const queryBand = 24

// attention computes softmax(Q·Kᵀ)·V for one head at a time, and a fixed number of tokens.
type attention struct {
	precision Precision
	// qkv takes the queries, keys and values side by side. It is padded with rows of zeros.
	qkv     simd.Matrix
	scores  simd.Matrix
	padding []float32 // added to scores, so that the keys that only fill a vector get no weight

	keys, values         simd.Packed
	keyBytes, valueBytes simd.PackedInt8
	queries, weights     simd.Quantized
}

func newAttention(tokens, headSize int, precision Precision) *attention {
	padding := make([]float32, simd.Padded(tokens))
	for i := tokens; i < len(padding); i++ {
		padding[i] = -math.MaxFloat32 / 2
	}
	return &attention{
		precision: precision,
		qkv:       simd.NewMatrix(len(padding), 3*headSize),
		scores:    simd.NewMatrix(queryBand, len(padding)),
		padding:   padding,
	}
}

// run fills out, which has a row for each token. It may overwrite qkv.
func (a *attention) run(out simd.Matrix) {
	size := out.Cols
	q, k, v := a.qkv.ColRange(0, size), a.qkv.ColRange(size, 2*size), a.qkv.ColRange(2*size, 3*size)
	if a.precision == Int8 {
		centre := subtractMean(a.qkv.RowRange(0, out.Rows).ColRange(size, 3*size))
		a.inIntegers(out, q, k, v, centre.Data[size:])
	} else {
		a.inFloats(out, q, k, v)
	}
}

func (a *attention) inFloats(out, q, k, v simd.Matrix) {
	a.keys.Set(k)
	a.values.SetColumns(v.RowRange(0, out.Rows))
	var sums [queryBand]float32
	for from, mixed := range out.Bands(queryBand) {
		scores := a.scores.RowRange(0, mixed.Rows)
		simd.Mul(scores, q.RowRange(from, from+mixed.Rows), &a.keys, a.padding)
		simd.SoftmaxRows(sums[:mixed.Rows], scores)
		simd.Mul(mixed, scores.ColRange(0, out.Rows), &a.values, nil)
		for i := range mixed.Rows {
			simd.Scale(mixed.Row(i), 1/sums[i], mixed.Row(i))
		}
	}
}

// inIntegers takes rotated rows, and so gives rotated ones. The keys and values are centred.
// Centring the keys leaves the softmax as it is, and spends their bits on what differs between
// them. Centring the values means that weights which round to zero go to the mean value, and are
// not lost.
func (a *attention) inIntegers(out, q, k, v simd.Matrix, meanValue []float32) {
	a.keyBytes.SetRotated(k)
	a.valueBytes.SetColumns(v)
	for from, mixed := range out.Bands(queryBand) {
		scores := a.scores.RowRange(0, mixed.Rows)
		a.queries.SetRotated(q.RowRange(from, from+mixed.Rows), &a.keyBytes)
		simd.MulInt8(scores, &a.queries, &a.keyBytes, a.padding, false)
		a.weights.SetSoftmax(scores, &a.valueBytes)
		simd.MulInt8(mixed, &a.weights, &a.valueBytes, meanValue, false)
	}
}

// subtractMean centres the rows of m, and returns the row that it took from them.
func subtractMean(m simd.Matrix) simd.Matrix {
	centre := mean(m)
	simd.AxpyRows(-1, centre, m)
	return simd.AsMatrix(centre, 1, m.Cols)
}
