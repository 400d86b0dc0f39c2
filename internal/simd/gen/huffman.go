package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { registerImage(trace) }

// The constants of simd.Tracer, and the offsets of its fields after Steps.
const (
	placeBits, runBits, codeBits, slots = 11, 13, 16, 1 << 17

	tableOfOffset = 8 << placeBits
	runsOffset    = tableOfOffset + 4<<placeBits
	codesOffset   = runsOffset + 2*8<<runBits
	outputOffset  = codesOffset + 2*8<<codeBits
)

// trace uses no vectors, but has under half the instructions that the compiler makes of its twin.
func trace(s *isa) {
	s.function("trace", "func(tracer *uint64, lanes []uint64, steps int, data *byte)")
	tracer, steps, data := Load(Param("tracer"), GP64()), Load(Param("steps"), GP64()), Load(Param("data"), GP64())
	lanes, count := base("lanes"), length("lanes")
	i, window, index, table, entry, before, lane := GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), GP64()
	notPlace := GP32()
	MOVL(U32(^uint32(1<<placeBits-1)), notPlace)
	// lookUp takes a step by so many bits. Its last addition sets the sign flag for a retry.
	lookUp := func(bits uint8, offset int, before, lane reg.GPVirtual) {
		MOVQ(window, index)
		SHRQ(U8(64-bits), index)
		ADDL(table.As32(), index.As32())
		MOVWLZX(element(tracer, index, 2).Offset(offset), entry.As32())
		LEAQ(element(before, entry, 1), lane)
		ANDNL(lane.As32(), notPlace, index.As32())
		ADDQ(element(tracer, index, 8), lane)
	}
	// One window serves two steps, for which the two registers swap roles.
	turns := []struct {
		name         string
		before, lane reg.GPVirtual
	}{{"first", before, lane}, {"second", lane, before}}

	Label("round")
	LEAQ(Mem{Base: count, Disp: -1}, i)
	Label("lane")
	MOVQ(element(lanes, i, 8), before)
	MOVL(before.As32(), index.As32())
	SHRL(U8(placeBits+3), index.As32())
	MOVBEQQ(element(data, index, 1), window)
	PREFETCHT0(element(data, index, 1).Offset(128))
	RORXL(U8(placeBits), before.As32(), entry.As32())
	ANDL(U8(7), entry.As32())
	ANDNL(before.As32(), notPlace, index.As32())
	for n, turn := range turns {
		if n > 0 {
			SHRL(U8(placeBits), entry.As32())
		}
		SHLXQ(entry, window, window)
		MOVL(element(tracer, index, 4).Offset(tableOfOffset), table.As32())
		lookUp(runBits, runsOffset, turn.before, turn.lane)
		JS(LabelRef(turn.name + "_retry"))
		Label(turn.name + "_store")
		SHRQ(U8(32), turn.before)
		ANDL(U32(slots-1), turn.before.As32())
		MOVL(turn.lane.As32(), element(tracer, turn.before, 4).Offset(outputOffset))
	}
	MOVQ(before, element(lanes, i, 8))
	DECQ(i)
	JGE(LabelRef("lane"))
	SUBQ(U8(2), steps)
	JGT(LabelRef("round"))
	RET()

	for _, turn := range turns {
		Label(turn.name + "_retry")
		SHLL(U8(codeBits-runBits), table.As32())
		lookUp(codeBits, codesOffset, turn.before, turn.lane)
		BTRQ(U8(63), turn.lane)
		JMP(LabelRef(turn.name + "_store"))
	}
}
