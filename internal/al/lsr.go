package al

import (
	"context"

	"labeler/internal/simd"
)

// lsr is the regularised least squares of [L] 4.1 on D features φ(x): the Gaussian
// process with κ(x,z) = φ(x)·φ(z). With A = Σ φφᵀ + sI over the labelled images,
// c(x,z) = φ(x)ᵀ sA⁻¹ φ(z). A label costs O(D²), however many came before.
type lsr struct {
	kernel Kernel
	noise  float32
	// features is φ.
	features func(x Matrix) Matrix
	// spread is sA⁻¹, and weights holds w = A⁻¹Xy for each output. Updates replace them.
	spread, weights Matrix
	labels          int
}

// NewLSR returns least squares without labels, for features of the given width.
func NewLSR(kernel Linear, noise float32, width int) Process {
	withBias := func(x Matrix) Matrix {
		phi := x.resized(x.Rows, width+1)
		for i := range phi.Rows {
			phi.Row(i)[width] = sqrt(kernel.Bias)
		}
		return phi
	}
	spread := NewMatrix(width+1, width+1)
	for i := range spread.Rows {
		spread.Row(i)[i] = 1
	}
	return &lsr{kernel: kernel, noise: noise, features: withBias, spread: spread, weights: NewMatrix(0, width+1)}
}

func (r *lsr) prior() (Kernel, float32) { return r.kernel, r.noise }

// Mean is wᵀφ(x).
func (r *lsr) Mean(x Matrix) Matrix { return r.meanAt(r.locate(x)) }

func (r *lsr) locate(x Matrix) points { return points{x: x, basis: r.features(x)} }

func (r *lsr) meanAt(p points) Matrix { return Product(p.basis, r.weights) }

func (r *lsr) variance(p points) []float32 { return varianceFrom(p, Product(p.basis, r.spread)) }

// varianceFrom takes sA⁻¹φ for each of the points.
func varianceFrom(p points, directions Matrix) []float32 {
	v := make([]float32, directions.Rows)
	for i := range v {
		v[i] = max(simd.Dot(directions.Row(i), p.basis.Row(i)), 0)
	}
	return v
}

func (r *lsr) covariance(a, b points) Matrix {
	if a.x.Rows > b.x.Rows {
		return Product(a.basis, Product(b.basis, r.spread))
	}
	return b.narrow.product(Product(a.basis, r.spread), b.basis)
}

func (r *lsr) observe(p points, y Matrix) update {
	directions := Product(p.basis, r.spread)
	u := newUpdate(r, p, Product(directions, p.basis), varianceFrom(p, directions), y)
	steps := Multiply(u.whitener, directions)
	width := r.spread.Rows
	r.labels += y.Rows

	// [L] eq. 4: w += A⁻¹φ (y − φᵀw) / (1 + φᵀA⁻¹φ).
	r.weights = r.weights.resized(y.Cols, width)
	addCombination(r.weights, u.innovation, steps)

	// [L] eq. 5, Sherman-Morrison: A⁻¹ −= A⁻¹φφᵀA⁻¹ / (1 + φᵀA⁻¹φ).
	r.spread = r.spread.resized(width, width)
	addCombination(r.spread, steps.Transpose().negated(), steps)
	return u
}

// fit solves for w = A⁻¹Xy at once if these are the first labels, and they outnumber the features.
func (r *lsr) fit(ctx context.Context, x, y Matrix) {
	if r.labels > 0 || x.Rows <= r.spread.Rows {
		observeAll(ctx, r, x, y)
		return
	}
	information, evidence := normalEquations(ctx, r.features, r.spread.Rows, r.noise, x, y)
	r.solve(information, evidence, x.Rows)
}

func (r *lsr) solve(information, evidence Matrix, labels int) {
	r.spread = inverse(information, 1)
	r.labels = labels
	r.weights = Product(evidence, r.spread)
}

// normalEquations returns the lower triangle of Σ φφᵀ/s, and Σ yφᵀ/s.
func normalEquations(ctx context.Context, features func(Matrix) Matrix, width int, noise float32, x, y Matrix) (information, evidence Matrix) {
	information = NewMatrix(width, width)
	evidence = NewMatrix(y.Cols, width)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		if ctx.Err() != nil {
			return
		}
		phi := features(x.Slice(lo, hi))
		transposed := phi.Transpose()
		simd.Scale(phi.Data, 1/noise, phi.Data)
		addCombination(evidence, y.Slice(lo, hi).Transpose(), phi)
		Parallel(width, triangleBlock, func(from, to int) {
			addCombination(information.Slice(from, width).Columns(from, to), transposed.Slice(from, width), phi.Columns(from, to))
		})
	})
	return information, evidence
}

func (r *lsr) narrowed(p points) points {
	p.narrow = newNarrow(p.basis)
	return p
}

func (r *lsr) follow(*points, Matrix) {}

// leaveOneOut is μ₋ᵢ = yᵢ − (yᵢ − μᵢ)/(1 − hᵢ), with the leverage h = φᵀA⁻¹φ.
func (r *lsr) leaveOneOut(_ []int, x, y Matrix) (Matrix, []float32) {
	mean := y.resized(y.Rows, y.Cols)
	variance := make([]float32, y.Rows)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		p := r.locate(x.Slice(lo, hi))
		errors := y.Slice(lo, hi).minus(r.meanAt(p))
		for i, v := range r.variance(p) {
			rest := max(1-v/r.noise, 1e-6)
			phi := p.basis.Row(i)
			simd.Axpy(-1/rest, errors.Row(i), mean.Row(lo+i))
			// Nyström features leave part of the prior variance unexpressed.
			variance[lo+i] = v/rest + max(r.kernel.Self(p.x.Row(i))-simd.Dot(phi, phi), 0)
		}
	})
	return mean, variance
}

func (r *lsr) clone() Process {
	c := *r
	return &c
}
