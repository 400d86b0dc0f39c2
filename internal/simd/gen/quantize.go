package main

import (
	"math"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const rotationSize = 64

func init() { register(rotate, peaks, energies, round) }

// table returns a new register whose lanes hold the given words.
func (s *isa) table(name string, word func(lane int) uint32) reg.VecPhysical {
	data := GLOBL(name+s.name, RODATA|NOPTR)
	for lane := range s.lanes {
		DATA(4*lane, U32(word(lane)))
	}
	v := s.vector()
	VMOVUPS(data, v)
	return v
}

// groups emits a loop that hands body count vectors at a time. n is a positive multiple of that.
func (s *isa) groups(n reg.Register, count int, body func(at []cursor)) {
	index, at := GP64(), make([]cursor, count)
	for slot := range at {
		at[slot] = cursor{index, slot, s.bytes()}
	}
	XORQ(index, index)
	Label("group")
	body(at)
	ADDQ(U8(count*s.lanes), index)
	CMPQ(index, n)
	JL(LabelRef("group"))
}

// hadamard transforms the values that v holds. It returns the registers that then hold them.
func (s *isa) hadamard(v, signs []reg.VecPhysical, free reg.VecPhysical) []reg.VecPhysical {
	for stage, sign := range signs {
		for _, x := range v {
			s.swapLanes(1<<stage, x, free)
			VFMADD213PS(free, sign, x)
		}
	}
	for distance := 1; distance < len(v); distance *= 2 {
		for i := range v {
			if i&distance == 0 {
				VSUBPS(v[i+distance], v[i], free)
				VADDPS(v[i+distance], v[i], v[i])
				v[i+distance], free = free, v[i+distance]
			}
		}
	}
	return v
}

func rotate(s *isa) {
	s.function("rotate", "func(dst, x []float32)")
	dst, x := base("dst"), base("x")
	signs := make([]reg.VecPhysical, bits.Len(uint(s.lanes))-1)
	for stage := range signs {
		signs[stage] = s.table("signs"+string(rune('0'+stage)), func(lane int) uint32 {
			return math.Float32bits(float32(1 - 2*(lane>>stage&1)))
		})
	}
	v, free := s.vectors(rotationSize/s.lanes), s.vector()
	s.groups(length("x"), len(v), func(at []cursor) {
		for i := range v {
			VMOVUPS(at[i].in(x), v[i])
		}
		for i, mixed := range s.hadamard(v, signs, free) {
			VMOVUPS(mixed, at[i].in(dst))
		}
	})
	s.ret()
}

func peaks(s *isa) {
	s.function("peaks", "func(out, x []float32, stride, cols int)")
	n, magnitude, parts, v := columnCount(), s.bits(1<<31-1), s.vectors(4), s.vector()
	eachRow("row", "out", func(x reg.Register, peak Mem) {
		for _, part := range parts {
			VXORPS(part, part, part)
		}
		s.groups(n, len(parts), func(at []cursor) {
			for i, part := range parts {
				VANDPS(at[i].in(x), magnitude, v)
				VMAXPS(v, part, part)
			}
		})
		VMOVSS(s.fold(VMAXPS, parts).AsX(), peak)
	})
	s.ret()
}

func energies(s *isa) {
	s.function("energies", "func(out, x []float32, stride, cols int)")
	largest, squares, v := s.vector(), s.vectors(2), s.vector()
	eachRow("row", "out", func(x reg.Register, energy Mem) {
		span, left, n := GP64(), columnCount(), GP64()
		MOVQ(x, span)
		VXORPS(largest, largest, largest)
		Label("span")
		MOVQ(U32(4*spanSteps), n)
		CMPQ(left, n)
		CMOVQLT(left, n)
		for _, part := range squares {
			VXORPS(part, part, part)
		}
		s.each("square", n, len(squares), func(at cursor) {
			VMOVUPS(at.in(span), v)
			VFMADD231PS(v, v, squares[at.slot])
		})
		VADDPS(squares[1], squares[0], squares[0])
		for distance := 1; distance < s.lanes; distance *= 2 {
			if distance != 2 { // The two halves of a word are summed apart.
				s.swapLanes(distance, squares[0], v)
				VADDPS(v, squares[0], squares[0])
			}
		}
		VMAXPS(squares[0], largest, largest)
		LEAQ(Mem{Base: span, Index: n, Scale: 4}, span)
		SUBQ(n, left)
		JG(LabelRef("span"))
		s.swapLanes(2, largest, v)
		VMAXPS(v, largest, largest)
		VMOVSS(largest.AsX(), energy)
	})
	s.ret()
}

func round(s *isa) {
	s.function("round", "func(dst []uint32, dstStride int, factors, x []float32, stride, cols int, offset uint32)")
	dst, dstStride, n := base("dst"), Load(Param("dstStride"), GP64()), columnCount()
	factor, offset, v := s.vector(), s.scalar("offset"), s.vectors(4)
	// Packing interleaves its sources, 128 bits at a time.
	quarter, lowBytes := s.lanes/4, s.bits(0x00ff_00ff)
	order := s.table("order", func(lane int) uint32 { return uint32(lane%quarter*4 + lane/quarter) })
	eachRow("row", "factors", func(x reg.Register, value Mem) {
		VBROADCASTSS(value, factor)
		s.groups(n, len(v), func(at []cursor) {
			for i := range v {
				VMULPS(at[i].in(x), factor, v[i])
				VCVTPS2DQ(v[i], v[i])
			}
			VPACKSSDW(v[1], v[0], v[0])
			VPACKSSDW(v[3], v[2], v[2])
			VANDPS(lowBytes, v[0], v[0])
			VANDPS(lowBytes, v[2], v[2])
			VPACKUSWB(v[2], v[0], v[0])
			VPERMD(v[0], order, v[0])
			VPADDB(offset, v[0], v[0])
			VMOVUPS(v[0], Mem{Base: dst, Index: at[0].index, Scale: 1})
		})
		LEAQ(Mem{Base: dst, Index: dstStride, Scale: 4}, dst)
	})
	s.ret()
}
