package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	panelColumns = 16
	tileRows     = 6
)

func init() {
	register(func(s *isa) {
		gemm(s, "gemm", 1)
		if s.lanes == 16 {
			gemm(s, "gemmWide", 4)
		}
	})
}

// rowPointers returns the addresses of a tile's rows. Rows past the last of those that are left
// repeat it, and so compute and store the same values again: no kernel needs a tail.
func rowPointers(first, stride, left Op, count int) []reg.Register {
	rows := []reg.Register{GP64()}
	MOVQ(first, rows[0])
	for i := 1; i < count; i++ {
		row := GP64()
		MOVQ(stride, row)
		LEAQ(Mem{Base: rows[i-1], Index: row, Scale: 4}, row)
		CMPQ(left, U8(i))
		CMOVQLE(rows[i-1], row)
		rows = append(rows, row)
	}
	return rows
}

// advance moves a pointer down by count rows of 4·stride bytes.
func advance(pointer, stride Op, count int) {
	step := GP64()
	MOVQ(stride, step)
	IMUL3Q(U8(4*count), step, step)
	ADDQ(step, pointer)
}

// panelAt addresses one of four panels that lie stride bytes apart; triple is 3·stride.
func panelAt(first, stride, triple reg.Register, panel int) Mem {
	return []Mem{
		{Base: first},
		{Base: first, Index: stride, Scale: 1},
		{Base: first, Index: stride, Scale: 2},
		{Base: first, Index: triple, Scale: 1},
	}[panel]
}

// gemm multiplies all rows of A by a strip of panels, a tile of registers at a time.
func gemm(s *isa, name string, panels int) {
	s.function(name, "func(c []float32, cStride int, a []float32, aStride, rows, depth int, b, bias []float32, add bool)")
	c, cStride := address(Param("c").Base()), address(Param("cStride"))
	a, aStride := address(Param("a").Base()), address(Param("aStride"))
	left := address(Param("rows"))
	perPanel := panelColumns / s.lanes
	width := panels * perPanel
	sums, weights, inputs := s.vectors(tileRows*width), s.vectors(width), s.vectors(2)

	// The next strip comes from memory, so it is fetched a little in every step of this one.
	panelBytes, triple, ahead := Load(Param("depth"), GP64()), GP64(), base("b")
	SHLQ(U8(6), panelBytes)
	LEAQ(Mem{Base: panelBytes, Index: panelBytes, Scale: 2}, triple)
	LEAQ(Mem{Base: ahead, Index: panelBytes, Scale: uint8(panels)}, ahead)

	Label("tile")
	bias := base("bias")
	for i, sum := range sums {
		VMOVUPS(Mem{Base: bias, Disp: i % width * s.bytes()}, sum)
	}
	b, k, limit := base("b"), GP64(), GP64()
	rows := rowPointers(a, aStride, left, tileRows)
	XORQ(k, k)
	for _, unroll := range []int{4, 1} {
		loop := fmt.Sprint("step", unroll)
		Load(Param("depth"), limit)
		SUBQ(U8(unroll), limit)
		JMP(LabelRef(loop + "_test"))
		Label(loop)
		for u := range unroll {
			for j, weight := range weights {
				VMOVUPS(panelAt(b, panelBytes, triple, j/perPanel).Offset(64*u+j%perPanel*s.bytes()), weight)
			}
			for i, row := range rows {
				VBROADCASTSS(Mem{Base: row, Index: k, Scale: 4, Disp: 4 * u}, inputs[i%2])
				for j, weight := range weights {
					VFMADD231PS(weight, inputs[i%2], sums[i*width+j])
				}
			}
		}
		PREFETCHT1(Mem{Base: ahead})
		ADDQ(U8(6*panels), ahead)
		ADDQ(U32(64*unroll), b)
		ADDQ(U8(unroll), k)
		Label(loop + "_test")
		CMPQ(k, limit)
		JLE(LabelRef(loop))
	}
	s.storeTile(sums, rowPointers(c, cStride, left, tileRows))
	advance(a, aStride, tileRows)
	advance(c, cStride, tileRows)
	SUBQ(U8(tileRows), left)
	JG(LabelRef("tile"))
	s.ret()
}

// storeTile writes sums to the rows, after adding what is there if the parameter add is set.
func (s *isa) storeTile(sums []reg.VecPhysical, rows []reg.Register) {
	width := len(sums) / len(rows)
	cell := func(i int) Mem { return Mem{Base: rows[i/width], Disp: i % width * s.bytes()} }
	CMPB(address(Param("add")), U8(0))
	JE(LabelRef("store"))
	for i, sum := range sums {
		VADDPS(cell(i), sum, sum)
	}
	Label("store")
	for i, sum := range sums {
		VMOVUPS(sum, cell(i))
	}
}
