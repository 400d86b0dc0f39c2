package al

// nystromJitter keeps the features of near-identical anchors finite.
const nystromJitter = 1e-3

// NewNystrom returns least squares on the Nyström features φ(x) = L⁻¹κ(anchors, x),
// where LLᵀ is the kernel among the anchors. It approximates the exact process
// at a cost that does not grow with the labels. The part of an image's variance
// that the anchors cannot express counts as noise of its own.
func NewNystrom(kernel Kernel, noise float32, anchors Matrix) Process {
	// The basis of an exact process that has seen the anchors is that φ.
	basis := NewExact(kernel, nystromJitter)
	inBlocks(anchors.Rows, observeBlock, func(lo, hi int) {
		basis.observe(basis.locate(anchors.Slice(lo, hi)), NewMatrix(hi-lo, 0))
	})
	return newLSR(kernel, noise, anchors.Rows, func(x Matrix) Matrix { return basis.locate(x).basis })
}
