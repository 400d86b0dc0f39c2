package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { register(combine, absDot, squareDot, dotsInt16) }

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

func squareDot(s *isa) {
	s.function("squareDot", "func(x, y []float32) float32")
	x, y, sums, v := base("x"), base("y"), s.zeros(4), s.vector()
	s.each("sum", length("x"), 4, func(at cursor) {
		VMOVUPS(at.in(x), v)
		VMULPS(v, v, v)
		VFMADD231PS(at.in(y), v, sums[at.slot])
	})
	result(s.fold(VADDPS, sums))
	s.ret()
}

// dotsInt16 is bound by memory, so wider vectors gain nothing and it has only an AVX2 form.
func dotsInt16(s *isa) {
	const ahead = 512
	if s.lanes != 8 {
		return
	}
	s.function("dotsInt16", "func(dst *[4]int32, x, y []int16, stride int)")
	x, pairs, stride := base("x"), length("x"), Load(Param("stride"), GP64())
	SHRQ(U8(1), pairs)
	rows := []reg.Register{base("y"), GP64(), GP64(), GP64()}
	for i, row := range rows[1:] {
		LEAQ(Mem{Base: rows[i], Index: stride, Scale: 2}, row)
	}
	sums, query, v := s.zeros(4), s.vector(), s.vector()
	s.each("sum", pairs, 2, func(at cursor) {
		VMOVDQU(at.in(x), query)
		for i, row := range rows {
			if at.slot == 0 {
				PREFETCHT0(at.in(row).Offset(ahead))
			}
			VPMADDWD(at.in(row), query, v)
			VPADDD(v, sums[i], sums[i])
		}
	})
	VPHADDD(sums[1], sums[0], sums[0])
	VPHADDD(sums[3], sums[2], sums[2])
	VPHADDD(sums[2], sums[0], sums[0])
	VEXTRACTI128(U8(1), sums[0], v.AsX())
	VPADDD(sums[0].AsX(), v.AsX(), v.AsX())
	VMOVDQU(v.AsX(), Mem{Base: Load(Param("dst"), GP64())})
	s.ret()
}
