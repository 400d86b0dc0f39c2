package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// spanSteps is the number of steps that are summed in 16 bits.
const spanSteps = 32

func init() { register(gemmNarrow, gemmVNNI) }

// gemmVNNI sums in 32 bits, with one instruction for four products.
func gemmVNNI(s *isa) {
	s.products("gemmVNNI", "uint32", startAndScaleLines, func(t *strip) {
		t.startSums()
		t.steps("steps", address(Param("depth")), 4, s.dotBytes)
		t.dequantize()
	})
}

func startAndScaleLines(lines reg.Register) { ADDQ(U8(2), lines) }

// dotBytes emits VPDPBUSD. Go's assembler knows only its AVX-512 form, so the AVX-VNNI form,
// VEX.256.66.0F38.W0 50 /r, is spelt out.
func (s *isa) dotBytes(signed, unsigned, sum reg.VecPhysical) {
	if s.lanes == 16 {
		VPDPBUSD(signed, unsigned, sum)
		return
	}
	rm, v, r := uint32(signed.PhysicalIndex()), uint32(unsigned.PhysicalIndex()), uint32(sum.PhysicalIndex())
	prefix := 0xc4 | (0xe2^(r>>3<<7)^(rm>>3<<5))<<8 | ((15-v)<<3|0b101)<<16
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(prefix | 0x50<<24)}})
	Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(0xc0 | r&7<<3 | rm&7)}})
}

// gemmNarrow sums each span in 16 bits, which halves the multiplications, and only then widens.
func gemmNarrow(s *isa) {
	extraLines := func(lines reg.Register) {
		spans := Load(Param("depth"), GP64())
		ADDQ(U8(spanSteps-1), spans)
		SHRQ(U8(5), spans)
		LEAQ(Mem{Base: lines, Index: spans, Scale: 1, Disp: 1}, lines)
	}
	s.products("gemmNarrow", "uint32", extraLines, func(t *strip) {
		totals, scratch, end := AllocLocal(len(t.sums)*s.bytes()), t.inputs[1], GP64()
		depth := address(Param("depth"))
		Label("span")
		t.startSums()
		LEAQ(Mem{Base: t.step, Disp: spanSteps}, end)
		CMPQ(end, depth)
		CMOVQGT(depth, end)
		t.steps("steps", end, 4, func(weight, input, sum reg.VecPhysical) {
			VPMADDUBSW(weight, input, scratch)
			VPADDW(scratch, sum, sum)
		})
		VBROADCASTSS(constantAt(0x0001_0001), scratch)
		for _, sum := range t.sums {
			VPMADDWD(scratch, sum, sum)
		}
		CMPQ(t.step, U8(spanSteps))
		JLE(LabelRef("summed"))
		for i, sum := range t.sums {
			VPADDD(totals.Offset(i*s.bytes()), sum, sum)
		}
		Label("summed")
		CMPQ(t.step, depth)
		JE(LabelRef("done"))
		for i, sum := range t.sums {
			VMOVUPS(sum, totals.Offset(i*s.bytes()))
		}
		JMP(LabelRef("span"))
		Label("done")
		t.dequantize()
	})
}

// startSums takes the line that cancels the offset of the inputs.
func (t *strip) startSums() {
	t.fill(t.line)
	ADDQ(U8(lineBytes), t.b)
}

// dequantize scales the sums by the word that ends each row and the line that ends each panel,
// and adds the bias.
func (t *strip) dequantize() {
	bias := base("bias")
	for j, scales := range t.weights {
		VMOVUPS(t.line(j), scales)
	}
	for i := range t.rows {
		VBROADCASTSS(t.word(i), t.inputs[0])
		for j, scales := range t.weights {
			sum := t.sums[i*t.width+j]
			VCVTDQ2PS(sum, sum)
			VMULPS(scales, sum, sum)
			VFMADD213PS(Mem{Base: bias, Disp: j * t.bytes()}, t.inputs[0], sum)
		}
	}
}
