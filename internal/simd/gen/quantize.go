package main

import (
	"math"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const rotationSize = 64

func init() { register(rotate, round) }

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

// hadamard transforms the values that v holds. It returns the registers that then hold them, and
// the one that is then free.
func (s *isa) hadamard(v, signs []reg.VecPhysical, free reg.VecPhysical) ([]reg.VecPhysical, reg.VecPhysical) {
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
	return v, free
}

func rotate(s *isa) {
	s.function("rotate", "func(dst, x []float32) (peak, energy float32)")
	dst, x := base("dst"), base("x")
	signs := make([]reg.VecPhysical, bits.Len(uint(s.lanes))-1)
	for stage := range signs {
		signs[stage] = s.table("signs"+string(rune('0'+stage)), func(lane int) uint32 {
			return math.Float32bits(float32(1 - 2*(lane>>stage&1)))
		})
	}
	peak, energy, previous, magnitude := s.zero(), s.zero(), s.zero(), s.bits(1<<31-1)
	v, free := s.vectors(rotationSize/s.lanes), s.vector()
	s.groups(length("x"), len(v), func(at []cursor) {
		for i := range v {
			VMOVUPS(at[i].in(x), v[i])
		}
		v, free := s.hadamard(v, signs, free)
		squares := free
		VMULPS(v[0], v[0], squares)
		for i := range v {
			VMOVUPS(v[i], at[i].in(dst))
			if i > 0 {
				VFMADD231PS(v[i], v[i], squares)
			}
			VANDPS(magnitude, v[i], v[i])
			VMAXPS(v[i], v[0], v[0])
		}
		VMAXPS(v[0], peak, peak)
		for distance := 1; distance < s.lanes; distance *= 2 {
			if distance != 2 { // The two halves of a word are summed apart.
				s.swapLanes(distance, squares, v[0])
				VADDPS(v[0], squares, squares)
			}
		}
		VADDPS(squares, previous, previous)
		VMAXPS(previous, energy, energy)
		VMOVAPS(squares, previous)
	})
	for i, out := range []reg.VecPhysical{peak, energy} {
		s.reduce(VMAXPS, out, previous)
		VMOVSS(out.AsX(), address(ReturnIndex(i)))
	}
	s.ret()
}

func round(s *isa) {
	s.function("round", "func(dst []uint32, x []float32, factor float32, offset uint32)")
	dst, x, factor, offset, v := base("dst"), base("x"), s.scalar("factor"), s.scalar("offset"), s.vectors(4)
	// Packing interleaves its sources, 128 bits at a time.
	quarter, lowBytes := s.lanes/4, s.bits(0x00ff_00ff)
	order := s.table("order", func(lane int) uint32 { return uint32(lane%quarter*4 + lane/quarter) })
	s.groups(length("x"), len(v), func(at []cursor) {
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
	s.ret()
}
