package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { registerImage(fromYCbCr, doubleChroma) }

func fromYCbCr(s *isa) {
	s.function("fromYCbCr", "func(dst, luma, cb, cr []uint8, matrix [6]int32)")
	dst, luma, cb, cr := base("dst"), base("luma"), base("cb"), base("cr")
	m := s.vectors(6)
	for i, entry := range m {
		VBROADCASTSS(address(Param("matrix").Index(i)), entry)
	}
	offset, gain, redCr, greenCb, greenCr, blueCb := m[0], m[1], m[2], m[3], m[4], m[5]
	neutral, opaque := s.bits(128), s.bits(255)
	interleave := s.pattern("interleave", [8]uint32{
		0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703, 0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703,
	})
	u, v, red, green, blue := s.vector(), s.vector(), s.vector(), s.vector(), s.vector()
	overlapping(length("luma"), 8, func(x reg.Register) {
		VPMOVZXBD(element(luma, x, 1), green)
		VPMOVZXBD(element(cb, x, 1), u)
		VPMOVZXBD(element(cr, x, 1), v)
		VPMULLD(gain, green, green)
		VPADDD(offset, green, green)
		VPSUBD(neutral, u, u)
		VPSUBD(neutral, v, v)
		VPMULLD(redCr, v, red)
		VPADDD(green, red, red)
		VPMULLD(blueCb, u, blue)
		VPADDD(green, blue, blue)
		VPMULLD(greenCb, u, u)
		VPSUBD(u, green, green)
		VPMULLD(greenCr, v, v)
		VPSUBD(v, green, green)
		channels := []reg.VecPhysical{red, green, blue, opaque}
		for _, channel := range channels[:3] {
			VPSRAD(U8(16), channel, channel)
		}
		pixels := packBytes(channels)
		VPSHUFB(interleave, pixels, pixels)
		VMOVDQU(pixels, element(dst, x, 4))
	})
	s.ret()
}

func doubleChroma(s *isa) {
	s.function("doubleChroma", "func(dst, near, far []uint8, roundFirst, roundSecond int32)")
	dst, near, far, gaps := base("dst"), base("near"), base("far"), length("near")
	DECQ(gaps)
	rounding := []reg.VecPhysical{s.scalar("roundFirst"), s.scalar("roundSecond")}
	for _, v := range rounding {
		VPACKSSDW(v, v, v)
	}
	three, columns, samples, v := s.words(3, 3), s.vectors(2), s.vectors(2), s.vector()
	overlapping(gaps, 16, func(x reg.Register) {
		for i, column := range columns {
			VPMOVZXBW(element(near, x, 1).Offset(i), column)
			VPMOVZXBW(element(far, x, 1).Offset(i), v)
			VPMULLW(three, column, column)
			VPADDW(v, column, column)
		}
		for i, sample := range samples {
			VPMULLW(three, columns[i], sample)
			VPADDW(columns[1-i], sample, sample)
			VPADDW(rounding[i], sample, sample)
			VPSRLW(U8(4), sample, sample)
		}
		VPSLLW(U8(8), samples[1], v)
		VPOR(samples[0], v, v)
		VMOVDQU(v, element(dst, x, 2))
	})
	s.ret()
}
