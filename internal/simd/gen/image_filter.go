package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { registerImage(filterAcross, filterDown) }

const (
	weightBits = 22
	alpha      = 0xff << 24
)

// filterAcross takes two taps of four rows at a time, a tap in each half of a register.
func filterAcross(s *isa) {
	s.function("filterAcross", "func(dst, src []uint8, stride int, starts, weights []int32, taps int)")
	dst, src, starts, weights := base("dst"), base("src"), base("starts"), base("weights")
	stride, taps, outputs := Load(Param("stride"), GP64()), Load(Param("taps"), GP64()), length("starts")
	upper, lower, left, remaining := GP64(), GP64(), GP64(), length("starts")
	// Each half starts at a quarter, so that their sum is rounded.
	quarter, opaque := s.bits(1<<(weightBits-2)), s.bits(alpha)
	spread := s.pattern("spread", [8]uint32{0, 0, 0, 0, 1, 1, 1, 1})
	sums, weight, v := s.vectors(4), s.vector(), s.vector()

	Label("output")
	MOVL(Mem{Base: starts}, upper.As32())
	LEAQ(element(src, upper, 4), upper)
	LEAQ(element(upper, stride, 2), lower)
	MOVQ(taps, left)
	for _, sum := range sums {
		VMOVDQA(quarter, sum)
	}
	Label("tap")
	VPBROADCASTQ(Mem{Base: weights}, weight)
	VPERMILPS(spread, weight, weight)
	for i, pixels := range []Mem{{Base: upper}, element(upper, stride, 1), {Base: lower}, element(lower, stride, 1)} {
		VPMOVZXBD(pixels, v)
		VPMULLD(weight, v, v)
		VPADDD(v, sums[i], sums[i])
	}
	for _, pointer := range []reg.Register{weights, upper, lower} {
		ADDQ(U8(8), pointer)
	}
	SUBQ(U8(2), left)
	JGT(LabelRef("tap"))

	for i, sum := range sums[:2] {
		VPERM2I128(U8(0x21), sums[i+2], sum, v)
		VPBLENDD(U8(0xf0), sums[i+2], sum, sum)
		VPADDD(v, sum, sum)
		VPSRAD(U8(weightBits), sum, sum)
	}
	VPACKSSDW(sums[1], sums[0], v)
	VPACKUSWB(v, v, v)
	VPOR(opaque, v, v)
	VMOVD(v.AsX(), Mem{Base: dst})
	VPEXTRD(U8(1), v.AsX(), element(dst, outputs, 4))
	VEXTRACTI128(U8(1), v, v.AsX())
	LEAQ(element(dst, outputs, 8), lower)
	VMOVD(v.AsX(), Mem{Base: lower})
	VPEXTRD(U8(1), v.AsX(), element(lower, outputs, 4))
	ADDQ(U8(4), dst)
	ADDQ(U8(4), starts)
	DECQ(remaining)
	JGT(LabelRef("output"))
	s.ret()
}

func filterDown(s *isa) {
	s.function("filterDown", "func(dst, src []uint8, stride int, weights []int32)")
	dst, src, weights, taps := base("dst"), base("src"), base("weights"), length("weights")
	stride, row, tap := Load(Param("stride"), GP64()), GP64(), GP64()
	half, opaque, order := s.bits(1<<(weightBits-1)), s.bits(alpha), s.pattern("pixelsInTurn", halvesInTurn)
	sums, weight, v := s.vectors(4), s.vector(), s.vector()
	overlapping(length("dst"), 32, func(x reg.Register) {
		LEAQ(element(src, x, 1), row)
		XORQ(tap, tap)
		for _, sum := range sums {
			VMOVDQA(half, sum)
		}
		Label("tap")
		VPBROADCASTD(element(weights, tap, 4), weight)
		for i, sum := range sums {
			VPMOVZXBD(Mem{Base: row, Disp: 8 * i}, v)
			VPMULLD(weight, v, v)
			VPADDD(v, sum, sum)
		}
		ADDQ(stride, row)
		INCQ(tap)
		CMPQ(tap, taps)
		JLT(LabelRef("tap"))
		for _, sum := range sums {
			VPSRAD(U8(weightBits), sum, sum)
		}
		VPERMD(packBytes(sums), order, v)
		VPOR(opaque, v, v)
		VMOVDQU(v, element(dst, x, 1))
	})
	s.ret()
}
