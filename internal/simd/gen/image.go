package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// registerImage adds kernels that have only an AVX2 form, since memory and scalar work bound what calls them.
func registerImage(emit ...func(*isa)) {
	register(func(s *isa) {
		if s.lanes != 8 {
			return
		}
		for _, kernel := range emit {
			kernel(s)
		}
	})
}

// overlapping emits a loop over n elements, at least one step of them. Its last step overlaps the one before.
func overlapping(n reg.Register, step int, body func(index reg.Register)) {
	index, last := GP64(), GP64()
	XORQ(index, index)
	LEAQ(Mem{Base: n, Disp: -step}, last)
	Label("step")
	CMPQ(index, last)
	CMOVQGT(last, index)
	body(index)
	ADDQ(U32(step), index)
	CMPQ(index, n)
	JLT(LabelRef("step"))
}

// element addresses a slice's element of so many bytes.
func element(slice, index reg.Register, bytes uint8) Mem {
	return Mem{Base: slice, Index: index, Scale: bytes}
}

// words returns a new register with the two 16-bit values in every lane.
func (s *isa) words(low, high uint16) reg.VecPhysical { return s.bits(uint32(high)<<16 | uint32(low)) }

// pattern returns a new register with the eight 32-bit values.
func (s *isa) pattern(name string, values [8]uint32) reg.VecPhysical {
	data := GLOBL(name, RODATA|NOPTR)
	for i, value := range values {
		DATA(4*i, U32(value))
	}
	v := s.vector()
	VMOVDQU(data, v)
	return v
}

// packBytes clamps the 32-bit values of four vectors to bytes. Each half of the first then holds that half of all four.
func packBytes(v []reg.VecPhysical) reg.VecPhysical {
	VPACKSSDW(v[1], v[0], v[0])
	VPACKSSDW(v[3], v[2], v[2])
	VPACKUSWB(v[2], v[0], v[0])
	return v[0]
}

// halvesInTurn is the order for VPERMD that puts the result of packBytes back in the order of its vectors.
var halvesInTurn = [8]uint32{0, 4, 1, 5, 2, 6, 3, 7}

// storeWords stores the 32-bit values of two vectors as 16-bit ones.
func storeWords(v []reg.VecPhysical, dst Mem) {
	VPACKSSDW(v[1], v[0], v[0])
	VPERMQ(U8(0b11_01_10_00), v[0], v[0])
	VMOVDQU(v[0], dst)
}
