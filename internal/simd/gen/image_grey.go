package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { registerImage(luma, halve, median, derivatives, countApart) }

// greyRows returns the starts of n rows of the parameter src.
func greyRows(n int) []reg.Register {
	rows, stride := []reg.Register{base("src")}, Load(Param("stride"), GP64())
	for i := 1; i < n; i++ {
		rows = append(rows, GP64())
		LEAQ(element(rows[i-1], stride, 2), rows[i])
	}
	return rows
}

func luma(s *isa) {
	s.function("luma", "func(dst []int16, pixels []uint8)")
	dst, pixels := base("dst"), base("pixels")
	lowBytes, redAndBlue, green, sums, v := s.words(0xff, 0xff), s.words(77, 29), s.words(150, 0), s.vectors(2), s.vector()
	overlapping(length("dst"), 16, func(x reg.Register) {
		for i, sum := range sums {
			VMOVDQU(element(pixels, x, 4).Offset(32*i), v)
			VPAND(lowBytes, v, sum)
			VPMADDWD(redAndBlue, sum, sum)
			VPSRLW(U8(8), v, v)
			VPMADDWD(green, v, v)
			VPADDD(v, sum, sum)
			VPSRLD(U8(4), sum, sum)
		}
		storeWords(sums, element(dst, x, 2))
	})
	s.ret()
}

func halve(s *isa) {
	s.function("halve", "func(dst, src []int16, stride int)")
	dst, rows, ones, sums := base("dst"), greyRows(2), s.words(1, 1), s.vectors(2)
	overlapping(length("dst"), 16, func(x reg.Register) {
		for i, sum := range sums {
			VPADDW(element(rows[0], x, 4).Offset(32*i), ones, sum)
			VPADDW(element(rows[1], x, 4).Offset(32*i), sum, sum)
			VPMADDWD(ones, sum, sum)
			VPSRAD(U8(2), sum, sum)
		}
		storeWords(sums, element(dst, x, 2))
	})
	s.ret()
}

func median(s *isa) {
	s.function("median", "func(dst, src []int16, stride int)")
	dst, rows, spare := base("dst"), greyRows(3), s.vector()
	// order puts the lower of each lane first. It renames registers, to spare a move.
	order := func(low, high *reg.VecPhysical) {
		VPMINSW(*low, *high, spare)
		VPMAXSW(*low, *high, *high)
		*low, spare = spare, *low
	}
	middle := func(a, b, c reg.VecPhysical) {
		VPMINSW(a, c, spare)
		VPMAXSW(a, c, a)
		VPMINSW(a, b, b)
		VPMAXSW(spare, b, b)
	}
	lows, middles, highs := s.vectors(3), s.vectors(3), s.vectors(3)
	overlapping(length("dst"), 16, func(x reg.Register) {
		for i := range 3 {
			for y, v := range []reg.VecPhysical{lows[i], middles[i], highs[i]} {
				VMOVDQU(element(rows[y], x, 2).Offset(2*i), v)
			}
			order(&lows[i], &middles[i])
			order(&middles[i], &highs[i])
			order(&lows[i], &middles[i])
		}
		for i := 1; i < 3; i++ {
			VPMAXSW(lows[i], lows[0], lows[0])
			VPMINSW(highs[i], highs[0], highs[0])
		}
		middle(middles[0], middles[1], middles[2])
		middle(lows[0], middles[1], highs[0])
		VMOVDQU(middles[1], element(dst, x, 2))
	})
	s.ret()
}

func derivatives(s *isa) {
	s.function("derivatives", "func(gradient, laplacian, src []int16, stride int)")
	gradient, laplacian, rows := base("gradient"), base("laplacian"), greyRows(3)
	sums, differences, first, second := s.vectors(2), s.vectors(2), s.vector(), s.vector()
	overlapping(length("gradient"), 16, func(x reg.Register) {
		at := func(column, row int) Mem { return element(rows[row], x, 2).Offset(2 * column) }
		for i, opposite := range [][2]Mem{{at(0, 1), at(2, 1)}, {at(1, 0), at(1, 2)}} {
			VMOVDQU(opposite[0], first)
			VMOVDQU(opposite[1], second)
			VPADDW(first, second, sums[i])
			VPSUBW(first, second, differences[i])
			VPABSW(differences[i], differences[i])
		}
		VPADDW(differences[0], differences[1], first)
		VPSRLW(U8(1), first, first)
		VMOVDQU(first, element(gradient, x, 2))
		VMOVDQU(at(1, 1), second)
		VPSLLW(U8(2), second, second)
		VPSUBW(sums[0], second, second)
		VPSUBW(sums[1], second, second)
		VPABSW(second, second)
		VPSRLW(U8(2), second, second)
		VMOVDQU(second, element(laplacian, x, 2))
	})
	s.ret()
}

func countApart(s *isa) {
	s.function("countApart", "func(x, y []int16, distance int32) int32")
	x, y, pairs := base("x"), base("y"), length("x")
	SHRQ(U8(1), pairs)
	within, minusOnes, counts, v := s.scalar("distance"), s.words(0xffff, 0xffff), s.zeros(4), s.vector()
	VPACKSSDW(within, within, within)
	VPADDW(minusOnes, within, within)
	s.each("count", pairs, 4, func(at cursor) {
		VMOVDQU(at.in(x), v)
		VPSUBW(at.in(y), v, v)
		VPABSW(v, v)
		VPCMPGTW(within, v, v)
		VPMADDWD(minusOnes, v, v)
		VPADDD(v, counts[at.slot], counts[at.slot])
	})
	result(s.fold(VPADDD, counts))
	s.ret()
}
