package landmark

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"labeler/internal/encoder"
	"labeler/internal/simd"
)

const (
	// A cell predicts split×split values of each point's map, since its features know where in the cell a part is.
	split    = 2
	subcells = split * split
	// mapStep is the distance between a map's values, and bumpWidth the standard deviation of a target.
	mapStep   = encoder.PatchSize / split
	bumpWidth = 9.0
	penalty   = 0.1
)

// ridge holds the sufficient statistics of a regression from cell features X
// to bump maps T. They add up over images, so a label is one update and so is an undo.
type ridge struct {
	// moments is Xᵀ[X T], and energy each point's Σ t².
	moments *mat.Dense
	energy  []float64
}

// update adds an example's statistics times sign. It costs cells·features² operations.
func (r *ridge) update(e example, sign float64) {
	cells, features := e.frame.cellCount(), e.frame.featureCount()
	joined := simd.NewMatrix(cells, features+subcells*len(e.points))
	x, targets := joined.ColRange(0, features), joined.ColRange(features, joined.Cols)
	if r.moments == nil {
		r.moments, r.energy = mat.NewDense(features, joined.Cols, nil), make([]float64, len(e.points))
	}
	e.frame.unpack(x)
	for k, point := range e.points {
		if !e.visible[k] {
			continue
		}
		heat := heatMap{targets, e.frame.grid, k}
		for y := range split * heat.grid.Y {
			for x := range split * heat.grid.X {
				// The far tail would only fill the product with slow denormal numbers.
				if z := squared(mapPosition(x, y)-point) / (bumpWidth * bumpWidth); z < 25 {
					t := math.Exp(-z / 2)
					*heat.value(x, y) = float32(t)
					r.energy[k] += sign * t * t
				}
			}
		}
	}

	transposed, product := simd.NewMatrix(features, cells), simd.NewMatrix(features, joined.Cols)
	for cell := range cells {
		for j, v := range x.Row(cell) {
			transposed.Row(j)[cell] = v
		}
	}
	var packed simd.Packed
	packed.SetColumns(joined)
	simd.Mul(product, transposed, &packed, nil)
	for i := range features {
		sums := r.moments.RawRowView(i)
		for j, v := range product.Row(i) {
			sums[j] += sign * float64(v)
		}
	}
}

// solve returns W = (XᵀX + penalty·I)⁻¹ XᵀT, and for each point the share of
// its bumps that W explains, which is about how high its map peaks on a labelled image.
func (r *ridge) solve() (weights simd.Matrix, usualPeak []float64, err error) {
	features, columns := r.moments.Dims()
	gram := mat.NewSymDense(features, nil)
	for i := range features {
		copy(gram.RawSymmetric().Data[i*features:], r.moments.RawRowView(i)[:features])
		gram.SetSym(i, i, gram.At(i, i)+penalty)
	}
	cross := r.moments.Slice(0, features, features, columns)
	var factor mat.Cholesky
	var solution mat.Dense
	if !factor.Factorize(gram) {
		return weights, nil, errors.New("landmark: the features' moments are not positive definite")
	}
	if err := factor.SolveTo(&solution, cross); err != nil {
		return weights, nil, err
	}
	w, usualPeak := simd.NewMatrix(columns-features, features), make([]float64, len(r.energy))
	for output := range w.Rows {
		for j := range features {
			w.Row(output)[j] = float32(solution.At(j, output))
			usualPeak[output/subcells] += solution.At(j, output) * cross.At(j, output) / max(r.energy[output/subcells], 1)
		}
	}
	return w, usualPeak, nil
}
