// Package al is the active learner: Gaussian process models that learn one label
// at a time, and the strategies that choose the next image. It knows matrices and
// indices only.
//
// It follows two papers by Käding et al.:
//
//	[R] Active Learning for Regression Tasks with Expected Model Output Changes, BMVC 2018
//	[L] Large-scale Active Learning with Approximations of Expected Model Output Changes, GCPR 2016
//
// With noise variance s, posterior mean μ, posterior covariance c and v(x) = c(x,x):
//
//	the update after a label, [R] eq. 3     process.go, exact.go
//	least squares, [L] eqs. 4 and 5         lsr.go
//	the sum over images x, [L] eq. 2        change.go
//	its approximations, [L] eq. 6           reference.go
//	EMOC for sliders, [R] eq. 6             emoc.go
//	EMOC for classes, [L] eq. 3             emoc.go, chance.go
//	the baselines of [R] 4 and [L] 5.1      strategy.go, and a file each
//
// A Process is a posterior, a Model adds missing answers to it, and a Learner
// tracks a Model over the candidates so that a Strategy can rank them.
package al
