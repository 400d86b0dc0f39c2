package al

import "labeler/internal/simd"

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
}

// NewLSR returns least squares without labels, for features of the given width.
func NewLSR(kernel Linear, noise float32, width int) Process {
	return newLSR(kernel, noise, width+1, func(x Matrix) Matrix {
		phi := x.resized(x.Rows, width+1)
		for i := range phi.Rows {
			phi.Row(i)[width] = sqrt(kernel.Bias)
		}
		return phi
	})
}

func newLSR(kernel Kernel, noise float32, width int, features func(Matrix) Matrix) *lsr {
	spread := NewMatrix(width, width)
	for i := range width {
		spread.Row(i)[i] = 1
	}
	return &lsr{kernel: kernel, noise: noise, features: features, spread: spread, weights: NewMatrix(0, width)}
}

func (r *lsr) prior() (Kernel, float32) { return r.kernel, r.noise }

// Mean is wᵀφ(x).
func (r *lsr) Mean(x Matrix) Matrix { return Product(r.features(x), r.weights) }

func (r *lsr) locate(x Matrix) points {
	p := points{x: x, basis: r.features(x), residual: make([]float32, x.Rows)}
	for i := range x.Rows {
		phi := p.basis.Row(i)
		p.residual[i] = max(r.kernel.Self(x.Row(i))-simd.Dot(phi, phi), 0)
	}
	return p
}

func (r *lsr) meanAt(p points) Matrix { return Product(p.basis, r.weights) }

func (r *lsr) variance(p points) []float32 { return varianceFrom(p, Product(p.basis, r.spread)) }

// varianceFrom takes sA⁻¹φ for each of the points.
func varianceFrom(p points, directions Matrix) []float32 {
	v := make([]float32, directions.Rows)
	for i := range v {
		v[i] = max(simd.Dot(directions.Row(i), p.basis.Row(i)), 0) + p.residual[i]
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

	// [L] eq. 4: w += A⁻¹φ (y − φᵀw) / (1 + φᵀA⁻¹φ).
	r.weights = r.weights.resized(y.Cols, width)
	addCombination(r.weights, u.innovation, steps)

	// [L] eq. 5, Sherman-Morrison: A⁻¹ −= A⁻¹φφᵀA⁻¹ / (1 + φᵀA⁻¹φ).
	r.spread = r.spread.resized(width, width)
	addCombination(r.spread, steps.Transpose().negated(), steps)
	return u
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
			explained := v - p.residual[i]
			rest := max(1-explained/(r.noise+p.residual[i]), 1e-6)
			for o, mu := range fitted.Row(i) {
				mean.Row(lo + i)[o] -= (y.At(lo+i, o) - mu) / rest
			}
			variance[lo+i] = explained/rest + p.residual[i]
		}
	})
	return mean, variance
}

func (r *lsr) clone() Process {
	c := *r
	return &c
}
