package al

import "labeler/internal/simd"

// Kernel is the prior covariance κ between images.
type Kernel interface {
	// Between returns κ(a_i, b_j) in row i and column j.
	Between(a, b Matrix) Matrix
	// Self returns κ(x, x).
	Self(x []float32) float32
}

// dotKernel is a kernel that depends on two images only through their dot product.
type dotKernel interface {
	// ofDots overwrites a whole matrix of dot products with κ, and returns it.
	ofDots(dots Matrix) Matrix
}

// RBF is κ(x,z) = exp(−½γ‖x−z‖²) for features of unit length, where it equals exp(γ(x·z − 1)).
type RBF struct{ Gamma float32 }

// Between implements Kernel.
func (k RBF) Between(a, b Matrix) Matrix { return k.ofDots(Product(a, b)) }

func (k RBF) ofDots(out Matrix) Matrix {
	Parallel(len(out.Data), 1<<14, func(lo, hi int) {
		part := out.Data[lo:hi]
		for i, dot := range part {
			part[i] = k.Gamma * (dot - 1)
		}
		simd.Exp(part)
	})
	return out
}

// Self implements Kernel.
func (RBF) Self([]float32) float32 { return 1 }

// Linear is κ(x,z) = x·z + Bias. The bias stands for a constant feature.
type Linear struct{ Bias float32 }

// Between implements Kernel.
func (k Linear) Between(a, b Matrix) Matrix { return k.ofDots(Product(a, b)) }

func (k Linear) ofDots(out Matrix) Matrix {
	for i := range out.Data {
		out.Data[i] += k.Bias
	}
	return out
}

// Self implements Kernel.
func (k Linear) Self(x []float32) float32 { return simd.Dot(x, x) + k.Bias }
