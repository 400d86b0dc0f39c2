package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an x86 vector instruction set. It hands out vector registers in order, because avo's
// allocator would give AVX2 code the upper sixteen, which only AVX-512 has.
type isa struct {
	name      string
	lanes     int // float32 values in a vector
	registers int
	used      int
}

func (s *isa) bytes() int { return 4 * s.lanes }

// function starts a kernel. Its name gains the name of the instruction set.
func (s *isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
	s.used = 0
}

func (s *isa) ret() {
	VZEROUPPER()
	RET()
}

func physical(index, lanes int) reg.VecPhysical {
	spec := map[int]reg.Spec{4: reg.S128, 8: reg.S256, 16: reg.S512}[lanes]
	return reg.Vector.Lookup(reg.Index(index), spec).(reg.VecPhysical)
}

// vector returns an unused register.
func (s *isa) vector() reg.VecPhysical {
	if s.used == s.registers {
		panic("out of vector registers")
	}
	s.used++
	return physical(s.used-1, s.lanes)
}

func (s *isa) vectors(n int) []reg.VecPhysical {
	all := make([]reg.VecPhysical, n)
	for i := range all {
		all[i] = s.vector()
	}
	return all
}

func (s *isa) zero() reg.VecPhysical {
	v := s.vector()
	VXORPS(v, v, v)
	return v
}

var constants = map[uint32]Mem{}

// constantAt returns the address of a 32-bit pattern.
func constantAt(pattern uint32) Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = ConstData(fmt.Sprintf("x%08x", pattern), U32(pattern))
	}
	return constants[pattern]
}

// bits returns a new register with the 32-bit pattern in every lane.
func (s *isa) bits(pattern uint32) reg.VecPhysical {
	v := s.vector()
	VBROADCASTSS(constantAt(pattern), v)
	return v
}

// constant returns a new register with the value in every lane.
func (s *isa) constant(value float32) reg.VecPhysical { return s.bits(math.Float32bits(value)) }

// scalar returns a new register with the named 32-bit parameter in every lane.
func (s *isa) scalar(name string) reg.VecPhysical {
	v := s.vector()
	VBROADCASTSS(address(Param(name)), v)
	return v
}

// swapLanes sets lane i of out to lane i^distance of v. The distance is a power of two.
func (s *isa) swapLanes(distance int, v, out reg.VecPhysical) {
	const neighbours, halves = U8(0xb1), U8(0x4e)
	switch {
	case distance == 1:
		VPERMILPS(neighbours, v, out)
	case distance == 2:
		VPERMILPS(halves, v, out)
	case s.lanes == 8:
		VPERM2F128(U8(1), v, v, out)
	case distance == 4:
		VSHUFF32X4(neighbours, v, v, out)
	default:
		VSHUFF32X4(halves, v, v, out)
	}
}

// reduce folds the lanes of v with op, such as VADDPS, and leaves the result in all of them.
func (s *isa) reduce(op func(...Op), v, scratch reg.VecPhysical) {
	for distance := s.lanes / 2; distance > 0; distance /= 2 {
		s.swapLanes(distance, v, scratch)
		op(scratch, v, v)
	}
}

// result returns the first lane of v as the function's float32 result.
func result(v reg.VecPhysical) { VMOVSS(v.AsX(), address(ReturnIndex(0))) }
