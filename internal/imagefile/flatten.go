package imagefile

import (
	"encoding/binary"
	"image"
	"image/draw"
	"math/bits"
)

// flatten gives any decoded image 8 bits a channel and a white ground under its transparent parts.
func flatten(src image.Image) *image.NRGBA {
	switch img := src.(type) {
	case *image.YCbCr:
		return fromYCbCr(img, jfif)
	case *image.NRGBA:
		if img.Opaque() {
			return img
		}
	case *image.Gray16:
		useFullRange(img.Pix, 1)
	case *image.RGBA64:
		if img.Opaque() {
			useFullRange(img.Pix, 4)
		}
	case *image.NRGBA64:
		useFullRange(img.Pix, 4)
	}
	out := image.NewRGBA(image.Rectangle{Max: src.Bounds().Size()})
	op := draw.Src
	if img, ok := src.(interface{ Opaque() bool }); !ok || !img.Opaque() {
		draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
		op = draw.Over
	}
	draw.Draw(out, out.Rect, src, src.Bounds().Min, op)
	return (*image.NRGBA)(out) // opaque pixels are the same in both
}

// useFullRange rescales 16-bit samples so that they survive the cut to 8 bits. A sensor of 14 bits
// or fewer is scaled by its bit depth, which keeps its frames comparable; an image that would still
// look flat, as a thermal camera's does, is stretched from its darkest sample to its brightest.
func useFullRange(pix []uint8, channels int) {
	isAlpha := func(offset int) bool { return channels == 4 && offset%8 == 6 }
	low, high := 0xffff, 0
	for i := 0; i < len(pix); i += 2 {
		if v := int(binary.BigEndian.Uint16(pix[i:])); !isAlpha(i) {
			low, high = min(low, v), max(high, v)
		}
	}
	black, white := 0, 0xffff
	if depth := bits.Len(uint(high)); depth <= 14 {
		white = 1<<max(depth, 8) - 1
	}
	if high > low && high-low < white/4 {
		black, white = low, high
	}
	for i := 0; i < len(pix); i += 2 {
		if v := int(binary.BigEndian.Uint16(pix[i:])); !isAlpha(i) {
			binary.BigEndian.PutUint16(pix[i:], uint16((v-black)*0xffff/(white-black)))
		}
	}
}
