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

func (n nystrom) of(x Matrix) Matrix {
	return triangularProduct(n.kernel.Between(x, n.anchors), n.inverseRoot)
}

// summary is what many labels tell of the Nyström features on some of them: the
// information G = Σ φφᵀ/s, as a lower triangle, and the evidence Σ yφᵀ/s.
type summary struct {
	features              nystrom
	labels                int
	information, evidence Matrix
}

// summarise returns a process that has learnt all the labels by least squares on Nyström
// features, and costs as much as an exact one that has only the anchors. The labels lower κ
// by φ(x)ᵀ(I + G⁻¹)⁻¹φ(z), as labels on the anchors with the noise G⁻¹ would. So the
// result is an exact process like any other, and learns later labels exactly.
func summarise(ctx context.Context, kernel Kernel, noise float32, x, y Matrix, anchors int) *exact {
	// The exact mean is a sum over the labelled images, so they make the best anchors.
	z := x.Gather(Sample(x.Rows, anchors, 0))
	s := &summary{features: nystrom{kernel: kernel, anchors: z, inverseRoot: inverseRoot(kernel.Between(z, z), nystromJitter)}, labels: x.Rows}
	s.information, s.evidence = normalEquations(ctx, s.features.of, z.Rows, noise, x, y)

	e := &exact{kernel: kernel, noise: noise, support: z, inverseRoot: NewMatrix(z.Rows, z.Rows), alpha: NewMatrix(y.Cols, z.Rows), summary: s}
	if ctx.Err() != nil {
		return e
	}
	anchorNoise := inverse(s.information, nystromJitter)
	whitener := inverseRoot(anchorNoise, 1)
	addTriangularCombination(e.inverseRoot, whitener, s.features.inverseRoot)
	e.whitened = Product(Product(s.evidence, anchorNoise), whitener)
	addTriangularCombination(e.alpha, e.whitened, e.inverseRoot)
	return e
}

// leastSquares returns the model of the summarised labels alone, which can leave one of them out.
func (s *summary) leastSquares(noise float32) *lsr {
	r := &lsr{kernel: s.features.kernel, noise: noise, features: s.features.of}
	r.solve(s.information, s.evidence, s.labels)
	return r
}
