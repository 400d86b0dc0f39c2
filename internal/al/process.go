package al

import "context"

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
	// fit learns any number of labels. If ctx ends first, the process is of no further use.
	fit(ctx context.Context, x, y Matrix)
	// narrowed prepares points whose covariance with single images will be asked for often.
	narrowed(p points) points
	// follow keeps points that were located before an update valid after it.
	follow(p *points, factor Matrix)
	// leaveOneOut takes labelled images with their rising positions in the order learnt, and predicts each as if it had no label.
	leaveOneOut(positions []int, x, y Matrix) (mean Matrix, variance []float32)
	// clone is cheap, and later labels for either copy leave the other alone.
	clone() Process
}

// points are images as one Process sees them.
type points struct {
	x     Matrix
	basis Matrix
	// narrow, if not nil, copies whichever of x and basis the process reads for a covariance.
	narrow *narrow
}

func (p points) gather(rows []int) points {
	return points{x: p.x.Gather(rows), basis: p.basis.Gather(rows)}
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
	whitener := smallInverseRoot(among, variance, noise)
	surprise := y.minus(process.meanAt(p))
	return update{whitener: whitener, innovation: Product(surprise.Transpose(), whitener)}
}

func observeAll(ctx context.Context, process Process, x, y Matrix) {
	inBlocks(x.Rows, observeBlock, func(lo, hi int) {
		if ctx.Err() == nil {
			process.observe(process.locate(x.Slice(lo, hi)), y.Slice(lo, hi))
		}
	})
}
