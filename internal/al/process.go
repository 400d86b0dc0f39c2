package al

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Process is the posterior of a Gaussian process. Its outputs share one kernel
// and one set of labelled images, and so one covariance.
type Process interface {
	// Mean returns μ with a row an image and a column an output.
	Mean(x Matrix) Matrix

	prior() (kernel Kernel, noise float32)
	// locate prepares images for the methods below.
	locate(x Matrix) points
	meanAt(p points) Matrix
	variance(p points) []float32
	// covariance returns c(a_i, b_j). It is quickest if a is the smaller set.
	covariance(a, b points) Matrix
	// observe learns targets y, a row an image. Further columns start new outputs whose earlier targets are 0.
	observe(p points, y Matrix) update
	// narrowed prepares points whose covariance with single images will be asked for often.
	narrowed(p points) points
	// follow keeps points that were located before an update valid after it.
	follow(p *points, factor Matrix)
	// leaveOneOut takes the labelled images in order, and predicts each as if it had no label.
	leaveOneOut(x, y Matrix) (mean Matrix, variance []float32)
	// clone is cheap, and later labels for either copy leave the other alone.
	clone() Process
}

// points are images as one Process sees them.
type points struct {
	x     Matrix
	basis Matrix
	// residual is the prior variance that the basis cannot express.
	residual []float32
	// narrow, if not nil, copies whichever of x and basis the process reads for a covariance.
	narrow *narrow
}

func (p points) gather(rows []int) points {
	return points{x: p.x.Gather(rows), basis: p.basis.Gather(rows), residual: gather(p.residual, rows)}
}

// update is what labelling image j with y does to any process ([R] eq. 3):
//
//	μ(x)   += f(x) z        f(x) = c(x,j) / √(v(j)+s)
//	c(x,w) −= f(x) f(w)     z    = (y − μ(j)) / √(v(j)+s)
//
// For several labels at once, the square root is the Cholesky factor of their
// covariance, and f and z have a row a label. That equals one update after another.
type update struct {
	// whitener is the inverse of the square root.
	whitener Matrix
	// innovation is z, with a row an output and a column a label.
	innovation Matrix
}

// newUpdate takes the covariance among the images to be labelled, and their variances.
func newUpdate(process Process, p points, among Matrix, variance []float32, y Matrix) update {
	_, noise := process.prior()
	whitener := inverseRoot(among, variance, noise)
	surprise := process.meanAt(p).negated().resized(y.Rows, y.Cols)
	for i := range y.Rows {
		for o, target := range y.Row(i) {
			surprise.Row(i)[o] += target
		}
	}
	return update{whitener: whitener, innovation: Product(surprise.Transpose(), whitener)}
}

// inverseRoot returns L⁻¹, where LLᵀ has the off-diagonal of covariance and the
// diagonal variance + noise. No pivot is truly below the noise, so one that
// rounding puts there is raised, where a general factorisation would give up.
func inverseRoot(covariance Matrix, variance []float32, noise float32) Matrix {
	n := covariance.Rows
	root, inverse := make([]float64, n*n), make([]float64, n*n)
	out := NewMatrix(n, n)
	for i := range n {
		row := root[i*n:][:i+1]
		for j := range i {
			row[j] = (float64(covariance.At(i, j)) - floats.Dot(row[:j], root[j*n:][:j])) / root[j*n+j]
		}
		row[i] = math.Sqrt(max(float64(variance[i])-floats.Dot(row[:i], row[:i]), 0) + float64(noise))

		solved := inverse[i*n:][:i+1]
		solved[i] = 1
		for j := range i {
			floats.AddScaled(solved[:j+1], -row[j], inverse[j*n:][:j+1])
		}
		for j := range solved {
			solved[j] /= row[i]
			out.Row(i)[j] = float32(solved[j])
		}
	}
	return out
}
