package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { register(combine, absDot, dotInt16) }

// combine keeps a strip of dst in registers while it adds that strip of every row.
func combine(s *isa) {
	const unroll = 8
	s.function("combine", "func(dst, factors, rows []float32, stride int)")
	dst, factors, rows, count := base("dst"), base("factors"), base("rows"), length("factors")
	stride := Load(Param("stride"), GP64())
	SHLQ(U8(2), stride)
	sums, factor, row, k := s.vectors(unroll), s.vector(), GP64(), GP64()
	s.sweep("strip", length("dst"), unroll, func(at []cursor) {
		label := "row"
		if len(at) == unroll {
			label += "_unrolled"
		}
		for _, c := range at {
			VMOVUPS(c.in(dst), sums[c.slot])
		}
		LEAQ(at[0].in(rows), row)
		XORQ(k, k)
		Label(label)
		VBROADCASTSS(Mem{Base: factors, Index: k, Scale: 4}, factor)
		for _, c := range at {
			VFMADD231PS(Mem{Base: row, Disp: c.slot * c.bytes}, factor, sums[c.slot])
		}
		ADDQ(stride, row)
		INCQ(k)
		CMPQ(k, count)
		JLT(LabelRef(label))
		for _, c := range at {
			VMOVUPS(sums[c.slot], c.in(dst))
		}
	})
	s.ret()
}

func absDot(s *isa) {
	s.function("absDot", "func(x, y []float32) float32")
	x, y, sums, magnitude, v := base("x"), base("y"), s.zeros(4), s.bits(0x7fffffff), s.vector()
	s.each("sum", length("x"), 4, func(at cursor) {
		VANDPS(at.in(x), magnitude, v)
		VFMADD231PS(at.in(y), v, sums[at.slot])
	})
	result(s.fold(VADDPS, sums))
	s.ret()
}

// dotInt16 streams a row that is too long to be in cache, so it asks for the memory well ahead.
func dotInt16(s *isa) {
	const ahead = 1024
	s.function("dotInt16", "func(x []float32, y []int16) float32")
	x, y, sums, v := base("x"), base("y"), s.zeros(4), s.vector()
	s.each("sum", length("x"), 4, func(at cursor) {
		from := Mem{Base: y, Index: at.index, Scale: 2, Disp: at.slot * at.bytes / 2}
		if from.Disp%64 == 0 {
			PREFETCHT0(from.Offset(ahead))
		}
		VPMOVSXWD(from, v)
		VCVTDQ2PS(v, v)
		VFMADD231PS(at.in(x), v, sums[at.slot])
	})
	result(s.fold(VADDPS, sums))
	s.ret()
}
