package al

import "context"

// nystromJitter keeps the features of near-identical anchors finite.
const nystromJitter = 1e-3

// nystrom is the features φ(x) = L⁻¹κ(anchors, x), where LLᵀ is the kernel among
// the anchors. φ(x)·φ(z) is the part of κ(x,z) that the anchors can express.
type nystrom struct {
	kernel               Kernel
	anchors, inverseRoot Matrix
}

func newNystrom(kernel Kernel, anchors Matrix) nystrom {
	return nystrom{kernel: kernel, anchors: anchors, inverseRoot: inverseRoot(kernel.Between(anchors, anchors), nystromJitter)}
}

// NewNystrom returns least squares on Nyström features, which approximates
// the exact process at a cost that does not grow with the labels.
func NewNystrom(kernel Kernel, noise float32, anchors Matrix) Process {
	return newLSR(kernel, noise, anchors.Rows, newNystrom(kernel, anchors))
}

func (n nystrom) of(x Matrix) Matrix {
	return triangularProduct(n.kernel.Between(x, n.anchors), n.inverseRoot)
}

func (n nystrom) weighted(x, weights Matrix) Matrix {
	if x.Rows < weights.Rows {
		return Product(n.of(x), weights)
	}
	onAnchors := NewMatrix(weights.Rows, weights.Cols)
	addTriangularCombination(onAnchors, weights, n.inverseRoot)
	return Product(n.kernel.Between(x, n.anchors), onAnchors)
}

// summarise returns a process with mean zero and about the covariance that labels on all
// of x leave, at the cost of an exact process with only so many labels. What they tell
// of the Nyström features, the information G, lowers κ by φ(x)ᵀ(I + G⁻¹)⁻¹φ(z): the form
// that labels on the anchors would give. Later labels are therefore learnt exactly.
func summarise(kernel Kernel, noise float32, x Matrix, anchors int, seed uint64) Process {
	features := newNystrom(kernel, x.Gather(Sample(x.Rows, anchors, seed)))
	anchors = features.anchors.Rows
	information, _ := newLSR(kernel, noise, anchors, features).normalEquations(context.Background(), x, NewMatrix(x.Rows, 0))
	root := NewMatrix(anchors, anchors)
	addTriangularCombination(root, inverseRoot(inverse(information, nystromJitter), 1), features.inverseRoot)
	none := NewMatrix(0, anchors)
	return &exact{kernel: kernel, noise: noise, support: features.anchors, inverseRoot: root, whitened: none, alpha: none}
}
