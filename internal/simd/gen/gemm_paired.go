package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	pairedPanels = 3
	// pairedSteps is the number of words that two multiplications serve.
	pairedSteps = 3
)

func init() {
	register(func(s *isa) {
		if s.lanes == panelColumns {
			s.product("gemmPaired", "uint32", 1, startAndScaleLines, pairedTile)
			s.product("gemmPairedWide", "uint32", pairedPanels, startAndScaleLines, pairedTile)
			pairSums(s)
			vendor()
		}
	})
}

// pairedTile keeps the adding units as busy as the multiplying ones: see format.paired.
func pairedTile(t *strip) {
	const rounds = 2
	weights := [pairedSteps][]reg.VecPhysical{t.weights, t.vectors(t.width), t.vectors(t.width)}
	inputs := [pairedSteps]reg.VecPhysical{t.inputs[0], t.inputs[1], t.vector()}
	left, right := t.vector(), t.vector()
	t.startSums()
	t.loop("steps", address(Param("depth")), rounds*pairedSteps, func() {
		for first := 0; first < rounds*pairedSteps; first += pairedSteps {
			for k, line := range weights {
				t.loadLine(first+k, line)
			}
			for i := range t.rows {
				for k, input := range inputs {
					VBROADCASTSS(t.word(i).Offset(4*(first+k)), input)
				}
				for j, sum := range t.sums[i*t.width:][:t.width] {
					VPDPBUSD(weights[2][j], inputs[2], sum)
					VPADDB(inputs[0], weights[1][j], left)
					VPADDB(inputs[1], weights[0][j], right)
					VPDPBUSD(right, left, sum)
				}
			}
		}
	})
	for i := range t.rows {
		VBROADCASTSS(t.word(i).Offset(4), left)
		for _, sum := range t.sums[i*t.width:][:t.width] {
			VPSUBD(left, sum, sum)
		}
	}
	t.dequantize()
}

// pairSums multiplies every third word by the next, which it reads from a load one word on.
func pairSums(s *isa) {
	s.function("pairSums", "func(a []uint32, stride, rows, depth int)")
	row, stride, rows, depth := base("a"), strideBytes(), Load(Param("rows"), GP64()), Load(Param("depth"), GP64())
	thirds := make([]reg.VecPhysical, pairedSteps)
	for k := range thirds {
		thirds[k] = s.table("thirds"+string(rune('0'+k)), func(lane int) uint32 {
			if (k*s.lanes+lane)%pairedSteps == 0 {
				return 1<<32 - 1
			}
			return 0
		})
	}
	signs, sum, first, second := s.bits(0x8080_8080), s.vector(), s.vector(), s.vector()
	Label("row")
	VXORPS(sum, sum, sum)
	s.groups(depth, pairedSteps, func(at []cursor) {
		for k, third := range thirds {
			VANDPS(at[k].in(row), third, first)
			VXORPS(at[k].in(row).Offset(4), signs, second)
			VPDPBUSD(second, first, sum)
		}
	})
	s.reduce(VPADDD, sum, first)
	VMOVSS(sum.AsX(), Mem{Base: row, Index: depth, Scale: 4, Disp: 4})
	ADDQ(stride, row)
	DECQ(rows)
	JG(LabelRef("row"))
	s.ret()
}

// vendor returns the first four letters of the processor's maker, which package cpu does not tell.
func vendor() {
	TEXT("vendor", NOSPLIT, "func() uint32")
	XORL(reg.EAX, reg.EAX)
	CPUID()
	Store(reg.EBX, ReturnIndex(0))
	RET()
}
