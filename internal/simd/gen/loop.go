package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// address returns where a parameter or result is on the stack.
func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// base loads the address of the named slice's first element.
func base(name string) reg.Register { return Load(Param(name).Base(), GP64()) }

// length loads the length of the named slice.
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// cursor addresses a vector in any float32 slice that a sweep walks.
type cursor struct {
	index reg.Register
	slot  int // which of the vectors of an unrolled step
	bytes int
}

func (c cursor) in(slice reg.Register) Mem {
	return Mem{Base: slice, Index: c.index, Scale: 4, Disp: c.slot * c.bytes}
}

// sweep emits a loop over n elements, a multiple of the lanes. Each step hands body up to
// unroll vectors.
func (s *isa) sweep(label string, n reg.Register, unroll int, body func(at []cursor)) {
	index, limit := GP64(), GP64()
	XORQ(index, index)
	loop := func(label string, count int) {
		at := make([]cursor, count)
		for slot := range at {
			at[slot] = cursor{index, slot, s.bytes()}
		}
		LEAQ(Mem{Base: n, Disp: -count * s.lanes}, limit)
		JMP(LabelRef(label + "_test"))
		Label(label)
		body(at)
		ADDQ(U32(count*s.lanes), index)
		Label(label + "_test")
		CMPQ(index, limit)
		JLE(LabelRef(label))
	}
	if unroll > 1 {
		loop(label+"_unrolled", unroll)
	}
	loop(label, 1)
}

// each is sweep for a body that treats one vector at a time.
func (s *isa) each(label string, n reg.Register, unroll int, body func(at cursor)) {
	s.sweep(label, n, unroll, func(at []cursor) {
		for _, c := range at {
			body(c)
		}
	})
}

// eachRow emits body for every row of the matrix x, which has the parameters stride and cols. The
// named slice has a value for each row; body is given the row and that value's address.
func eachRow(label, values string, body func(row reg.Register, value Mem)) {
	row, stride, value, left := base("x"), strideBytes(), base(values), length(values)
	Label(label)
	body(row, Mem{Base: value})
	ADDQ(stride, row)
	ADDQ(U8(4), value)
	DECQ(left)
	JG(LabelRef(label))
}

func columnCount() reg.Register { return Load(Param("cols"), GP64()) }

// fold combines four accumulators, and then their lanes, into every lane of the first.
func (s *isa) fold(op func(...Op), parts []reg.VecPhysical) reg.VecPhysical {
	op(parts[1], parts[0], parts[0])
	op(parts[3], parts[2], parts[2])
	op(parts[2], parts[0], parts[0])
	s.reduce(op, parts[0], parts[1])
	return parts[0]
}

func (s *isa) zeros(n int) []reg.VecPhysical {
	all := make([]reg.VecPhysical, n)
	for i := range all {
		all[i] = s.zero()
	}
	return all
}
