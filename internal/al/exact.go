package al

import (
	"context"
	"slices"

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
	// A first fit to more than limit labels, unless that is 0, puts the earliest in a summary on so many anchors.
	limit, anchors int
	summary        *summary
}

// labelsUntilReplaced is about how many a large model learns before the next is due, and while that is fitted.
// To outgrow its room then would put three of its largest matrix in memory.
const labelsUntilReplaced = 1600

// NewExact returns an exact Gaussian process without labels.
func NewExact(kernel Kernel, noise float32) Process { return &exact{kernel: kernel, noise: noise} }

// NewBounded is NewExact, but if it is fitted to more than limit labels at first, it costs
// no more than with that many: the earliest are summarised on some anchors, fewer than limit.
func NewBounded(kernel Kernel, noise float32, limit, anchors int) Process {
	return &exact{kernel: kernel, noise: noise, limit: limit, anchors: anchors}
}

func (e *exact) prior() (Kernel, float32) { return e.kernel, e.noise }

// Mean is k(x)ᵀα.
func (e *exact) Mean(x Matrix) (mean Matrix) {
	kernel, ok := e.kernel.(dotKernel)
	if !ok || x.Cols == 0 {
		return Product(e.kernel.Between(x, e.support), e.alpha)
	}
	withScratch(x.Rows, e.support.Rows, func(dots Matrix) {
		setProduct(dots, x, e.support)
		mean = Product(kernel.ofDots(dots), e.alpha)
	})
	return mean
}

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
	before := e.support.Rows
	after := e.support.Rows + y.Rows

	// L⁻¹ gains the rows [−(K+sI)⁻¹k(j), 1]/√(v+s): the vector in [R] eq. 3.
	rows := nextRows(e.inverseRoot, p.basis, u.whitener)
	e.support = e.support.appended(p.x)
	e.inverseRoot = e.inverseRoot.appended(rows)
	e.whitened = e.whitened.resized(y.Cols, after)
	e.alpha = e.alpha.resized(y.Cols, after)
	e.whitened.Columns(before, after).set(u.innovation)
	addCombination(e.alpha, u.innovation, rows)
	return u
}

func (e *exact) fit(ctx context.Context, x, y Matrix) {
	if e.support.Rows == 0 && e.limit > 0 && x.Rows > e.limit {
		early := x.Rows - (e.limit - e.anchors)
		*e = *summarise(ctx, e.kernel, e.noise, x.Slice(0, early), y.Slice(0, early), e.anchors)
		x = x.Slice(early, x.Rows)
		y = y.Slice(early, y.Rows)
	}
	n := e.support.Rows
	room := n + x.Rows
	if x.Rows > observeBlock {
		// Otherwise the next label would have to copy all of it.
		room += max(room/4, min(room/2, labelsUntilReplaced))
	}
	e.inverseRoot = e.inverseRoot.grown(room, room).Slice(0, n).Columns(0, n)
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
// A summarised label is left out of the summary, and predicted by that alone.
func (e *exact) leaveOneOut(positions []int, x, y Matrix) (Matrix, []float32) {
	mean := y.resized(y.Rows, y.Cols)
	variance := make([]float32, y.Rows)
	summarised := 0
	shift := 0
	if s := e.summary; s != nil {
		summarised, _ = slices.BinarySearch(positions, s.labels)
		shift = s.features.anchors.Rows - s.labels
	}
	if summarised > 0 {
		means, variances := e.summary.leastSquares(e.noise).leaveOneOut(nil, x.Slice(0, summarised), y.Slice(0, summarised))
		mean.set(means)
		copy(variance, variances)
	}
	d := make([]float32, e.support.Rows)
	for i := range d {
		for j, w := range e.inverseRoot.Row(i)[:i+1] {
			d[j] += w * w
		}
	}
	for k := summarised; k < y.Rows; k++ {
		i := positions[k] + shift
		for o := range e.alpha.Rows {
			mean.Row(k)[o] -= e.alpha.At(o, i) / d[i]
		}
		variance[k] = max(1/d[i]-e.noise, 0)
	}
	return mean, variance
}

func (e *exact) clone() Process {
	c := *e
	c.support = e.support.clipped()
	c.inverseRoot = e.inverseRoot.clipped()
	return &c
}
