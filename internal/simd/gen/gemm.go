package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	register(func(s *isa) { s.products("gemm", "float32", func(reg.Register) {}, floatTile) })
}

func floatTile(t *strip) {
	multiplyAdd := func(weight, input, sum reg.VecPhysical) { VFMADD231PS(weight, input, sum) }
	bias := base("bias")
	t.fill(func(j int) Mem { return Mem{Base: bias, Disp: j * t.bytes()} })

	fours := Load(Param("depth"), GP64())
	ANDQ(I8(-4), fours)
	JZ(LabelRef("rest"))
	t.steps("fours", fours, 4, multiplyAdd)
	CMPQ(t.step, address(Param("depth")))
	JE(LabelRef("done"))
	t.steps("rest", address(Param("depth")), 1, multiplyAdd)
	Label("done")
}
