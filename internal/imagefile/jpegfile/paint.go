package jpegfile

import (
	"image"

	"labeler/internal/simd"
)

// coarseCoefficients is how many, in zigzag order, a block of 2x2 samples is made from.
const coarseCoefficients = 5

// coefficientsNeeded gives, by the side of a block on a canvas, how many of its coefficients count, in zigzag order.
var coefficientsNeeded = [...]int{1: 1, 2: coarseCoefficients, 4: 25, 8: 64}

// paint writes a block, whose coefficients are row by row, at the canvas's size.
func (c *canvas) paint(unit image.Point, b *unitBlock, values *[64]int32) {
	pix, stride := c.at(unit, b)
	switch c.planes[b.component].side {
	case 1:
		pix[0] = meanLevel(values[0])
	case 2:
		paintQuarters(pix, stride, values[0], values[1], values[8], values[9])
	case 4:
		simd.InverseDCT4(pix, stride, values)
	default:
		simd.InverseDCT(pix, stride, values)
	}
}

func meanLevel(mean int32) uint8 { return simd.Level((mean + 4) >> 3) }

// paintQuarters writes 2x2 samples from the four coefficients of lowest frequency.
func paintQuarters(pix []uint8, stride int, mean, across, down, diagonal int32) {
	// slope is the mean of the first cosine over half a block, times √2, in 256ths.
	const slope, shift = 236, 8 + 3
	mean = mean<<8 + 1<<(shift-1)
	across *= slope
	down *= slope
	diagonal *= slope * slope >> 8
	upper, lower := (*[2]uint8)(pix), (*[2]uint8)(pix[stride:])
	upper[0] = simd.Level((mean + down + (across + diagonal)) >> shift)
	upper[1] = simd.Level((mean + down - (across + diagonal)) >> shift)
	lower[0] = simd.Level((mean - down + (across - diagonal)) >> shift)
	lower[1] = simd.Level((mean - down - (across - diagonal)) >> shift)
}
