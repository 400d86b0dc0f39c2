package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { register(exp, softmax, gelu) }

// Minimax polynomials, highest power first.
var (
	// exp2Terms gives 2^f on [-½, ½] with a relative error of 1e-7.
	exp2Terms = []float32{0.00132647498, 0.00967152061, 0.0555073376, 0.24022242, 0.693146978, 1}
	// tailTerms gives the eighth root of the normal tail Φ(-t) on [0, tailEnd]; t·Φ(-t) errs by 2e-6.
	tailTerms = []float32{-0.000190942369, 0.00193962889, -0.00110812651, -0.0317216629, -0.09149097, 0.91700345}
)

const (
	tailEnd = 5.5
	// Between these, e^x is a normal float32.
	expLow, expHigh = -87, 88
	// Adding rounder leaves the nearest integer in the low bits of a float32.
	rounder = 3 << 22
	// softmaxFloor keeps weights, and their products, clear of slow denormal numbers.
	softmaxFloor = -40
)

type polynomial []reg.VecPhysical

func (s *isa) polynomial(terms []float32) polynomial {
	p := make(polynomial, len(terms))
	for i, term := range terms {
		p[i] = s.constant(term)
	}
	return p
}

// at sets each out to the polynomial's value at the matching x, interleaved to hide latency.
func (p polynomial) at(x, out []reg.VecPhysical) {
	for i := range x {
		VMOVAPS(p[0], out[i])
	}
	for _, term := range p[1:] {
		for i := range x {
			VFMADD213PS(term, x[i], out[i])
		}
	}
}

// exponential holds the constants and scratch registers of e^x.
type exponential struct {
	log2e, rounder reg.VecPhysical
	exp2           polynomial
	whole, out     []reg.VecPhysical
}

func (s *isa) exponential(unroll int) exponential {
	return exponential{s.constant(math.Log2E), s.constant(rounder), s.polynomial(exp2Terms), s.vectors(unroll), s.vectors(unroll)}
}

// of returns registers holding e^x, for x from expLow to expHigh. It overwrites x.
func (e exponential) of(x []reg.VecPhysical) []reg.VecPhysical {
	for i := range x {
		VMOVAPS(e.rounder, e.whole[i])
		VFMADD231PS(e.log2e, x[i], e.whole[i])
		VSUBPS(e.rounder, e.whole[i], e.out[i])
		VFMSUB213PS(e.out[i], e.log2e, x[i])
		VPSLLD(operand.U8(23), e.whole[i], e.whole[i])
	}
	e.exp2.at(x, e.out)
	for i := range x {
		VPADDD(e.whole[i], e.out[i], e.out[i])
	}
	return e.out[:len(x)]
}

func exp(s *isa) {
	s.function("exp", "func(x []float32)")
	x, low, high, e, v := base("x"), s.constant(expLow), s.constant(expHigh), s.exponential(2), s.vectors(2)
	s.sweep("exp", length("x"), 2, func(at []cursor) {
		for i := range at {
			VMAXPS(at[i].in(x), low, v[i])
			VMINPS(v[i], high, v[i])
		}
		for i, out := range e.of(v[:len(at)]) {
			VMOVUPS(out, at[i].in(x))
		}
	})
	s.ret()
}

// softmax finds the maxima of all rows first, so that no row waits for its own.
func softmax(s *isa) {
	s.function("softmax", "func(sums, x []float32, stride, cols int)")
	n, tops := columnCount(), s.vectors(4)
	eachRow("maxima", "sums", func(x reg.Register, top operand.Mem) {
		for _, part := range tops {
			VMOVUPS(operand.Mem{Base: x}, part)
		}
		s.each("max", n, 4, func(at cursor) { VMAXPS(at.in(x), tops[at.slot], tops[at.slot]) })
		VMOVSS(s.fold(VMAXPS, tops).AsX(), top)
	})
	s.used = 0

	unroll := min((s.registers-11)/3, 4) // Eleven registers are taken.
	top, sum, floor, e, v := s.vector(), s.vector(), s.constant(softmaxFloor), s.exponential(unroll), s.vectors(unroll)
	eachRow("weights", "sums", func(x reg.Register, value operand.Mem) {
		VBROADCASTSS(value, top)
		VXORPS(sum, sum, sum)
		s.sweep("exp", n, unroll, func(at []cursor) {
			for i := range at {
				VMOVUPS(at[i].in(x), v[i])
				VSUBPS(top, v[i], v[i])
				VMAXPS(v[i], floor, v[i])
			}
			for i, out := range e.of(v[:len(at)]) {
				VMOVUPS(out, at[i].in(x))
				VADDPS(out, sum, sum)
			}
		})
		s.reduce(VADDPS, sum, top)
		VMOVSS(sum.AsX(), value)
	})
	s.ret()
}

// gelu uses x·Φ(x) = max(x, 0) - |x|·Φ(-|x|).
func gelu(s *isa) {
	s.function("gelu", "func(x []float32)")
	x, zero, magnitude, end := base("x"), s.zero(), s.bits(1<<31-1), s.constant(tailEnd)
	unroll := s.registers / 16 * 3
	root, t, tail, out := s.polynomial(tailTerms), s.vectors(unroll), s.vectors(unroll), s.vector()
	s.sweep("gelu", length("x"), unroll, func(at []cursor) {
		for i := range at {
			VANDPS(at[i].in(x), magnitude, t[i])
			VMINPS(t[i], end, t[i])
		}
		root.at(t[:len(at)], tail)
		for range 3 {
			for i := range at {
				VMULPS(tail[i], tail[i], tail[i])
			}
		}
		for i := range at {
			VMAXPS(at[i].in(x), zero, out)
			VFNMADD231PS(t[i], tail[i], out)
			VMOVUPS(out, at[i].in(x))
		}
	})
	s.ret()
}
