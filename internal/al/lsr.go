package al

import (
	"context"

	"labeler/internal/simd"
)

// lsr is the regularised least squares of [L] 4.1 on D features φ(x): the Gaussian
// process with κ(x,z) = φ(x)·φ(z). With A = Σ φφᵀ + sI over the labelled images,
// c(x,z) = φ(x)ᵀ sA⁻¹ φ(z). A label costs O(D²), however many came before.
type lsr struct {
	kernel   Kernel
	noise    float32
	features featureMap
	// spread is sA⁻¹, and weights holds w = A⁻¹Xy for each output. Updates replace them.
	spread, weights Matrix
	labels          int
}

// featureMap is φ.
type featureMap interface {
	of(x Matrix) Matrix
	// weighted returns w·φ(x) for each image and each row w of weights.
	weighted(x, weights Matrix) Matrix
}

// biased is the features themselves, followed by a constant.
type biased struct{ constant float32 }

func (b biased) of(x Matrix) Matrix {
	phi := x.resized(x.Rows, x.Cols+1)
	for i := range phi.Rows {
		phi.Row(i)[x.Cols] = b.constant
	}
	return phi
}

func (b biased) weighted(x, weights Matrix) Matrix { return Product(b.of(x), weights) }

// NewLSR returns least squares without labels, for features of the given width.
func NewLSR(kernel Linear, noise float32, width int) Process {
	return newLSR(kernel, noise, width+1, biased{constant: sqrt(kernel.Bias)})
}

func newLSR(kernel Kernel, noise float32, width int, features featureMap) *lsr {
	spread := NewMatrix(width, width)
	for i := range width {
		spread.Row(i)[i] = 1
	}
	return &lsr{kernel: kernel, noise: noise, features: features, spread: spread, weights: NewMatrix(0, width)}
}

func (r *lsr) prior() (Kernel, float32) { return r.kernel, r.noise }

// Mean is wᵀφ(x).
func (r *lsr) Mean(x Matrix) Matrix { return r.features.weighted(x, r.weights) }

func (r *lsr) locate(x Matrix) points { return points{x: x, basis: r.features.of(x)} }

func (r *lsr) meanAt(p points) Matrix { return Product(p.basis, r.weights) }

// residual is the prior variance of point i that φ cannot express, which counts as
// noise of its own. Only Nyström features leave any.
func (r *lsr) residual(p points, i int) float32 {
	return max(r.kernel.Self(p.x.Row(i))-simd.Dot(p.basis.Row(i), p.basis.Row(i)), 0)
}

func (r *lsr) variance(p points) []float32 { return r.varianceFrom(p, Product(p.basis, r.spread)) }

// varianceFrom takes sA⁻¹φ for each of the points.
func (r *lsr) varianceFrom(p points, directions Matrix) []float32 {
	v := make([]float32, directions.Rows)
	for i := range v {
		v[i] = max(simd.Dot(directions.Row(i), p.basis.Row(i)), 0) + r.residual(p, i)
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
	u := newUpdate(r, p, Product(directions, p.basis), r.varianceFrom(p, directions), y)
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
	if information, evidence := r.normalEquations(ctx, x, y); ctx.Err() == nil {
		r.spread, r.labels = inverse(information, 1), x.Rows
		r.weights = Product(evidence, r.spread)
	}
}

// normalEquations returns the lower triangle of Σ φφᵀ/s, and Σ yφᵀ/s.
func (r *lsr) normalEquations(ctx context.Context, x, y Matrix) (information, evidence Matrix) {
	width := r.spread.Rows
	information, evidence = NewMatrix(width, width), NewMatrix(y.Cols, width)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		if ctx.Err() != nil {
			return
		}
		p := r.locate(x.Slice(lo, hi))
		scaled := NewMatrix(hi-lo, width)
		for i := range scaled.Rows {
			simd.Scale(scaled.Row(i), 1/(r.noise+r.residual(p, i)), p.basis.Row(i))
		}
		addCombination(evidence, y.Slice(lo, hi).Transpose(), scaled)
		transposed := p.basis.Transpose()
		Parallel(width, triangleBlock, func(from, to int) {
			addCombination(information.Slice(from, width).Columns(from, to), transposed.Slice(from, width), scaled.Columns(from, to))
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
func (r *lsr) leaveOneOut(x, y Matrix) (Matrix, []float32) {
	mean, variance := y.resized(y.Rows, y.Cols), make([]float32, y.Rows)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		p := r.locate(x.Slice(lo, hi))
		fitted := r.meanAt(p)
		for i, v := range r.variance(p) {
			residual := r.residual(p, i)
			rest := max(1-(v-residual)/(r.noise+residual), 1e-6)
			for o, mu := range fitted.Row(i) {
				mean.Row(lo + i)[o] -= (y.At(lo+i, o) - mu) / rest
			}
			variance[lo+i] = (v-residual)/rest + residual
		}
	})
	return mean, variance
}

func (r *lsr) clone() Process {
	c := *r
	return &c
}
