package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { register(transpose, measureColumns, roundColumns) }

// strideBytes loads the parameter stride, which counts words.
func strideBytes() reg.Register {
	stride := Load(Param("stride"), GP64())
	SHLQ(U8(2), stride)
	return stride
}

// transpose gathers four values from each of four rows into every 128 bits of four vectors, and
// transposes those small squares side by side.
func transpose(s *isa) {
	s.function("transpose", "func(dst, src []float32, stride int)")
	dst, src, left, stride, row := base("dst"), base("src"), length("dst"), strideBytes(), GP64()
	v, w := s.vectors(4), s.vectors(4)
	Label("square")
	MOVQ(src, row)
	for part := range panelColumns / s.lanes {
		for i := range s.lanes {
			switch x := v[i%4]; {
			case i < 4:
				VMOVUPS(Mem{Base: row}, x.AsX())
			case s.lanes == 8:
				VINSERTF128(U8(1), Mem{Base: row}, x, x)
			default:
				VINSERTF32X4(U8(i/4), Mem{Base: row}, x, x)
			}
			ADDQ(stride, row)
		}
		for i := 0; i < 4; i += 2 {
			VUNPCKLPS(v[i+1], v[i], w[i/2])
			VUNPCKHPS(v[i+1], v[i], w[i/2+2])
		}
		for i := 0; i < 4; i += 2 {
			VUNPCKLPD(w[i+1], w[i], v[i])
			VUNPCKHPD(w[i+1], w[i], v[i+1])
		}
		for i, x := range v {
			VMOVUPS(x, Mem{Base: dst, Disp: i*lineBytes + part*s.bytes()})
		}
	}
	ADDQ(U8(16), src)
	ADDQ(U32(4*lineBytes), dst)
	SUBQ(U8(4*panelColumns), left)
	JG(LabelRef("square"))
	s.ret()
}

// down emits a loop over the rows of src, four at a time, for one vector of a panel's columns.
// body is called for each of the four.
func (s *isa) down(part int, body func(i int, values Mem)) {
	src, left, stride, label := base("src"), Load(Param("rows"), GP64()), strideBytes(), fmt.Sprint("rows", part)
	Label(label)
	for i := range 4 {
		body(i, Mem{Base: src, Disp: part * s.bytes()})
		ADDQ(stride, src)
	}
	SUBQ(U8(4), left)
	JG(LabelRef(label))
}

// storeLines writes one vector of each line of the named slice.
func (s *isa) storeLines(name string, part int, lines []reg.VecPhysical) {
	out := base(name)
	for i, v := range lines {
		VMOVUPS(v, Mem{Base: out, Disp: i*lineBytes + part*s.bytes()})
	}
}

func measureColumns(s *isa) {
	s.function("measureColumns", "func(out, src []float32, stride, rows int)")
	magnitude, v := s.bits(1<<31-1), s.vector()
	for part := range panelColumns / s.lanes {
		out := s.zeros(3)
		s.down(part, func(i int, values Mem) {
			VANDPS(values, magnitude, v)
			VMAXPS(v, out[0], out[0])
			VFMADD231PS(v, v, out[1+i/2])
		})
		s.storeLines("out", part, out)
	}
	s.ret()
}

func roundColumns(s *isa) {
	s.function("roundColumns", "func(dst []uint32, sums []int32, factors, src []float32, stride, rows int)")
	factors, word, v := s.vector(), s.vector(), s.vector()
	for part := range panelColumns / s.lanes {
		dst, sums := base("dst"), s.zeros(2)
		VMOVUPS(Mem{Base: base("factors"), Disp: part * s.bytes()}, factors)
		s.down(part, func(i int, values Mem) {
			VMULPS(values, factors, v)
			VCVTPS2DQ(v, v)
			VPADDD(v, sums[i/2], sums[i/2])
			// Each byte enters at the top of the word, and four push out what was there.
			VPSLLD(U8(24), v, v)
			VPSRLD(U8(8), word, word)
			VORPS(v, word, word)
			if i == 3 {
				VMOVUPS(word, Mem{Base: dst, Disp: part * s.bytes()})
				VXORPS(word, word, word)
				ADDQ(U8(lineBytes), dst)
			}
		})
		s.storeLines("sums", part, sums)
	}
	s.ret()
}
