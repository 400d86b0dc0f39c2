package al

import "labeler/internal/simd"

// Projection maps features to unit vectors. It is plain data, fitted without labels.
type Projection struct {
	// Mean, if not empty, is first taken from the features.
	Mean []float32 `json:"mean"`
	// Axes, if not empty, has a row for each direction that is kept.
	Axes Matrix `json:"axes"`
	// Constant, if not 0, is appended as one more entry.
	Constant float32 `json:"constant"`
}

// Apply returns a projected copy of x.
func (p *Projection) Apply(x Matrix) Matrix {
	if len(p.Mean) > 0 {
		x = x.less(p.Mean)
	}
	if p.Axes.Rows > 0 {
		x = Product(x, p.Axes)
	}
	if p.Constant != 0 {
		x = x.resized(x.Rows, x.Cols+1)
		for i := range x.Rows {
			x.Row(i)[x.Cols-1] = p.Constant
		}
	}
	return x.unitRows()
}

// Centre returns the projection that takes the sample's mean away.
func Centre(sample Matrix) *Projection {
	mean := make([]float32, sample.Cols)
	for i := range sample.Rows {
		simd.Axpy(1/float32(sample.Rows), sample.Row(i), mean)
	}
	return &Projection{Mean: mean}
}
