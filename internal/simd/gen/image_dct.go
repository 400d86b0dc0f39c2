package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { registerImage(inverseDCT, inverseDCT4) }

const (
	dctSignature = "func(dst []uint8, stride int, coefficients *[64]int32)"
	cosineBits   = 13
)

// dctPasses gives the shift of each pass, and what it adds first. The second also centres the samples on 128.
var dctPasses = []struct {
	shift uint8
	bias  uint32
}{{11, 1 << 10}, {18, 1<<17 + 128<<18}}

// dct transforms all columns at once, with a register a row. It follows the portable twin step by step.
type dct struct {
	spare  []reg.VecPhysical
	factor reg.VecPhysical
}

func (d dct) times(factor int32, v, out reg.VecPhysical) {
	VPBROADCASTD(constantAt(uint32(factor)), d.factor)
	VPMULLD(d.factor, v, out)
}

// fourPoints leaves its results in the registers of its arguments.
func (d dct) fourPoints(x0, x1, x2, x3 reg.VecPhysical, bias uint32) {
	sum, difference, outer, inner := d.spare[0], d.spare[1], d.spare[2], d.spare[3]
	VPADDD(x2, x0, sum)
	VPSUBD(x2, x0, difference)
	VPBROADCASTD(constantAt(bias), d.factor)
	for _, v := range []reg.VecPhysical{sum, difference} {
		VPSLLD(U8(cosineBits), v, v)
		VPADDD(d.factor, v, v)
	}
	d.times(10703, x1, outer)
	d.times(4433, x3, x0)
	VPADDD(x0, outer, outer)
	d.times(4433, x1, inner)
	d.times(10704, x3, x0)
	VPSUBD(x0, inner, inner)
	VPADDD(outer, sum, x0)
	VPADDD(inner, difference, x1)
	VPSUBD(inner, difference, x2)
	VPSUBD(outer, sum, x3)
}

func (d dct) oddPoints(x1, x3, x5, x7 reg.VecPhysical) {
	p17, p35, p37, p15, shared := d.spare[0], d.spare[1], d.spare[2], d.spare[3], d.spare[4]
	VPADDD(x1, x7, p17)
	VPADDD(x3, x5, p35)
	VPADDD(x3, x7, p37)
	VPADDD(x1, x5, p15)
	VPADDD(p17, p35, shared)
	d.times(9633, shared, shared)
	scaleAndAdd := func(v reg.VecPhysical, factor int32, terms ...reg.VecPhysical) {
		d.times(factor, v, v)
		for _, term := range terms {
			VPADDD(term, v, v)
		}
	}
	scaleAndAdd(p17, -7373)
	scaleAndAdd(p35, -20995)
	scaleAndAdd(p37, -16069, shared)
	scaleAndAdd(p15, -3196, shared)
	scaleAndAdd(x1, 12299, p17, p15)
	scaleAndAdd(x3, 25172, p35, p37)
	scaleAndAdd(x5, 16819, p35, p15)
	scaleAndAdd(x7, 2446, p17, p37)
}

// transposeHalves transposes, in place, the 4x4 square in each half of four registers.
func transposeHalves(v, spare []reg.VecPhysical) {
	for i := 0; i < 4; i += 2 {
		VPUNPCKLDQ(v[i+1], v[i], spare[i])
		VPUNPCKHDQ(v[i+1], v[i], spare[i+1])
	}
	for i := range 2 {
		VPUNPCKLQDQ(spare[i+2], spare[i], v[2*i])
		VPUNPCKHQDQ(spare[i+2], spare[i], v[2*i+1])
	}
}

// storeRows stores equal parts of an XMM register in successive rows, and moves dst past them.
func storeRows(extract func(i, x, dst Op), parts int, v, dst, stride reg.Register) {
	for i := range parts {
		extract(U8(i), v, Mem{Base: dst})
		ADDQ(stride, dst)
	}
}

func inverseDCT(s *isa) {
	s.function("inverseDCT", dctSignature)
	dst, stride, coefficients := base("dst"), Load(Param("stride"), GP64()), Load(Param("coefficients"), GP64())
	x, y := s.vectors(8), s.vectors(8)
	d := dct{y[:7], y[7]}
	for i, row := range x {
		VMOVDQU(Mem{Base: coefficients, Disp: 32 * i}, row)
	}
	for _, pass := range dctPasses {
		d.fourPoints(x[0], x[2], x[4], x[6], pass.bias)
		d.oddPoints(x[1], x[3], x[5], x[7])
		for i := range 4 {
			VPADDD(x[2*i+1], x[2*i], y[i])
			VPSUBD(x[2*i+1], x[2*i], y[7-i])
		}
		for _, row := range y {
			VPSRAD(U8(pass.shift), row, row)
		}
		transposeHalves(y[:4], x)
		transposeHalves(y[4:], x)
		for i := range 4 {
			VPERM2I128(U8(0x20), y[i+4], y[i], x[i])
			VPERM2I128(U8(0x31), y[i+4], y[i], x[i+4])
		}
	}
	s.used = len(x)
	order := s.pattern("rowsInTurn", halvesInTurn)
	for _, rows := range [][]reg.VecPhysical{x[:4], x[4:]} {
		bytes := packBytes(rows)
		VPERMD(bytes, order, bytes)
		storeRows(VPEXTRQ, 2, bytes.AsX(), dst, stride)
		VEXTRACTI128(U8(1), bytes, bytes.AsX())
		storeRows(VPEXTRQ, 2, bytes.AsX(), dst, stride)
	}
	s.ret()
}

func inverseDCT4(s *isa) {
	s.function("inverseDCT4", dctSignature)
	dst, stride, coefficients := base("dst"), Load(Param("stride"), GP64()), Load(Param("coefficients"), GP64())
	x, d := s.vectors(4), dct{s.vectors(4), s.vector()}
	for i, row := range x {
		VMOVDQU(Mem{Base: coefficients, Disp: 32 * i}, row.AsX())
	}
	for _, pass := range dctPasses {
		d.fourPoints(x[0], x[1], x[2], x[3], pass.bias)
		for _, row := range x {
			VPSRAD(U8(pass.shift), row, row)
		}
		transposeHalves(x, d.spare)
	}
	storeRows(VPEXTRD, 4, packBytes(x).AsX(), dst, stride)
	s.ret()
}
