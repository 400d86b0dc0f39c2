package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func init() { register(dot, axpy, scale, layerNorm) }

func dot(s *isa) {
	s.function("dot", "func(x, y []float32) float32")
	x, y, sums, v := base("x"), base("y"), s.zeros(4), s.vector()
	s.each("sum", length("x"), 4, func(at cursor) {
		VMOVUPS(at.in(x), v)
		VFMADD231PS(at.in(y), v, sums[at.slot])
	})
	result(s.fold(VADDPS, sums))
	s.ret()
}

func axpy(s *isa) {
	s.function("axpy", "func(alpha float32, x, y []float32)")
	x, y, alpha, v := base("x"), base("y"), s.scalar("alpha"), s.vector()
	s.each("add", length("x"), 4, func(at cursor) {
		VMOVUPS(at.in(y), v)
		VFMADD231PS(at.in(x), alpha, v)
		VMOVUPS(v, at.in(y))
	})
	s.ret()
}

func scale(s *isa) {
	s.function("scale", "func(dst []float32, alpha float32, x []float32)")
	dst, x, alpha, v := base("dst"), base("x"), s.scalar("alpha"), s.vector()
	s.each("multiply", length("x"), 4, func(at cursor) {
		VMULPS(at.in(x), alpha, v)
		VMOVUPS(v, at.in(dst))
	})
	s.ret()
}

func layerNorm(s *isa) {
	s.function("layerNorm", "func(dst, x, gain, bias []float32, epsilon float32)")
	dst, x, gain, bias, n := base("dst"), base("x"), base("gain"), base("bias"), length("x")
	v, count, one := s.zero(), s.vector(), s.constant(1)
	VCVTSI2SSQ(n, v.AsX(), v.AsX())
	VBROADCASTSS(v.AsX(), count)

	sums := s.zeros(4)
	s.each("mean", n, 4, func(at cursor) { VADDPS(at.in(x), sums[at.slot], sums[at.slot]) })
	mean := s.fold(VADDPS, sums)
	VDIVPS(count, mean, mean)

	squares := s.zeros(4)
	s.each("variance", n, 4, func(at cursor) {
		VSUBPS(at.in(x), mean, v)
		VFMADD231PS(v, v, squares[at.slot])
	})
	factor := s.fold(VADDPS, squares)
	VDIVPS(count, factor, factor)
	VADDPS(s.scalar("epsilon"), factor, factor)
	VSQRTPS(factor, factor)
	VDIVPS(factor, one, factor)

	out := s.vector()
	s.each("apply", n, 4, func(at cursor) {
		VSUBPS(at.in(x), mean, v)
		VMULPS(factor, v, v)
		VMOVUPS(at.in(bias), out)
		VFNMADD231PS(at.in(gain), v, out)
		VMOVUPS(out, at.in(dst))
	})
	s.ret()
}
