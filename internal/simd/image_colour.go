package simd

import "encoding/binary"

// ColourMatrix turns YCbCr into RGB in 16-bit fixed point. The two weights of green are subtracted.
type ColourMatrix struct{ Offset, Luma, RedCr, GreenCb, GreenCr, BlueCb int32 }

// FromYCbCr writes an opaque RGBA pixel for each sample of luma.
func FromYCbCr(dst, luma, cb, cr []uint8, m *ColourMatrix) {
	mustHold(dst, 4*len(luma))
	mustHold(cb, len(luma))
	mustHold(cr, len(luma))
	imageKernelsFor(len(luma)).fromYCbCr(dst, luma, cb, cr, [...]int32{m.Offset, m.Luma, m.RedCr, m.GreenCb, m.GreenCr, m.BlueCb})
}

// DoubleChroma writes two samples between each sample of near and the next. Each weighs the nearer row, and the nearer
// column, three times the farther. The first of the two has roundFirst sixteenths added, and the second roundSecond.
func DoubleChroma(dst, near, far []uint8, roundFirst, roundSecond int32) {
	mustHold(dst, 2*len(near)-2)
	mustHold(far, len(near))
	imageKernelsFor(len(near)-1).doubleChroma(dst, near, far, roundFirst, roundSecond)
}

func fromYCbCrGo(dst, luma, cb, cr []uint8, entries [6]int32) {
	m := ColourMatrix{entries[0], entries[1], entries[2], entries[3], entries[4], entries[5]}
	cb = cb[:len(luma)]
	cr = cr[:len(luma)]
	for x, l := range luma {
		y := int32(l)*m.Luma + m.Offset
		u := int32(cb[x]) - 128
		v := int32(cr[x]) - 128
		putPixel(dst[4*x:], (y+m.RedCr*v)>>16, (y-m.GreenCb*u-m.GreenCr*v)>>16, (y+m.BlueCb*u)>>16)
	}
}

// putPixel stores an opaque pixel, clamping each channel.
func putPixel(out []uint8, r, g, b int32) {
	if uint32(r|g|b) > 255 {
		r, g, b = min(max(r, 0), 255), min(max(g, 0), 255), min(max(b, 0), 255)
	}
	binary.LittleEndian.PutUint32(out, uint32(r|g<<8|b<<16)|0xff<<24)
}

func doubleChromaGo(dst, near, far []uint8, roundFirst, roundSecond int32) {
	left := 3*int32(near[0]) + int32(far[0])
	for x := 1; x < len(near); x++ {
		right := 3*int32(near[x]) + int32(far[x])
		dst[2*x-2] = uint8((3*left + right + roundFirst) >> 4)
		dst[2*x-1] = uint8((left + 3*right + roundSecond) >> 4)
		left = right
	}
}
