package al

import (
	"context"

	"labeler/internal/simd"
)

// exact is the Gaussian process of [R] 3.1. With LLᵀ = K + sI over the n labelled
// images, an image's basis is w(x) = L⁻¹k(x), and c(x,z) = κ(x,z) − w(x)·w(z).
// A label costs O(nD + n²), and adds one coordinate to every basis.
type exact struct {
	kernel Kernel
	noise  float32
	// support and inverseRoot, which is L⁻¹, gain a row with each label.
	support, inverseRoot Matrix
	// whitened is L⁻¹y and alpha is (K+sI)⁻¹y, with a row an output. Updates replace them.
	whitened, alpha Matrix
}

// NewExact returns an exact Gaussian process without labels.
func NewExact(kernel Kernel, noise float32) Process { return &exact{kernel: kernel, noise: noise} }

func (e *exact) prior() (Kernel, float32) { return e.kernel, e.noise }

// Mean is k(x)ᵀα.
func (e *exact) Mean(x Matrix) Matrix { return Product(e.kernel.Between(x, e.support), e.alpha) }

func (e *exact) locate(x Matrix) points {
	basis := triangularProduct(e.kernel.Between(x, e.support), e.inverseRoot)
	return points{x: x, basis: basis}
}

func (e *exact) meanAt(p points) Matrix { return Product(p.basis, e.whitened) }

func (e *exact) variance(p points) []float32 {
	v := make([]float32, p.x.Rows)
	for i := range v {
		w := p.basis.Row(i)
		v[i] = max(e.kernel.Self(p.x.Row(i))-simd.Dot(w, w), 0)
	}
	return v
}

func (e *exact) covariance(a, b points) Matrix {
	var c Matrix
	if b.narrow != nil {
		c = e.kernel.(dotKernel).ofDots(b.narrow.product(a.x, b.x))
	} else {
		c = e.kernel.Between(a.x, b.x)
	}
	if a.basis.Cols > 0 {
		simd.Axpy(-1, Product(a.basis, b.basis).Data, c.Data)
	}
	return c
}

func (e *exact) observe(p points, y Matrix) update {
	u := newUpdate(e, p, e.covariance(p, p), e.variance(p), y)
	before, after := e.support.Rows, e.support.Rows+y.Rows

	// L⁻¹ gains the rows [−(K+sI)⁻¹k(j), 1]/√(v+s): the vector in [R] eq. 3.
	rows := nextRows(e.inverseRoot, p.basis, u.whitener)
	e.support, e.inverseRoot = e.support.appended(p.x), e.inverseRoot.appended(rows)
	e.whitened, e.alpha = e.whitened.resized(y.Cols, after), e.alpha.resized(y.Cols, after)
	e.whitened.Columns(before, after).set(u.innovation)
	addCombination(e.alpha, u.innovation, rows)
	return u
}

func (e *exact) fit(ctx context.Context, x, y Matrix) {
	n := e.support.Rows
	e.inverseRoot = e.inverseRoot.grown(n+x.Rows, n+x.Rows).Slice(0, n).Columns(0, n)
	observeAll(ctx, e, x, y)
}

func (e *exact) narrowed(p points) points {
	if _, ok := e.kernel.(dotKernel); ok {
		p.narrow = newNarrow(p.x)
	}
	return p
}

func (e *exact) follow(p *points, factor Matrix) {
	before := p.basis.Cols
	p.basis = p.basis.grown(p.x.Rows, before+factor.Rows)
	p.basis.Columns(before, p.basis.Cols).setTransposed(factor)
}

// leaveOneOut is μ₋ᵢ = yᵢ − αᵢ/dᵢ and v₋ᵢ = 1/dᵢ − s, where d is the diagonal of (K+sI)⁻¹.
func (e *exact) leaveOneOut(_, y Matrix) (Matrix, []float32) {
	d := make([]float32, y.Rows)
	for i := range y.Rows {
		for j, w := range e.inverseRoot.Row(i)[:i+1] {
			d[j] += w * w
		}
	}
	mean, variance := y.resized(y.Rows, y.Cols), make([]float32, y.Rows)
	for i := range d {
		for o := range e.alpha.Rows {
			mean.Row(i)[o] -= e.alpha.At(o, i) / d[i]
		}
		variance[i] = max(1/d[i]-e.noise, 0)
	}
	return mean, variance
}

func (e *exact) clone() Process {
	c := *e
	c.support, c.inverseRoot = e.support.clipped(), e.inverseRoot.clipped()
	return &c
}
