package imagefile

import (
	"bytes"
	"image"
	"math"

	"labeler/internal/simd"
)

// fromYCbCr converts as libjpeg does, and so as browsers and Pillow do: halved chroma is interpolated.
// Go's own conversion repeats chroma samples, which leaves steps on coloured edges and shifts the features.
func fromYCbCr(src *image.YCbCr, matrix colourMatrix) *image.NRGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	step := chromaSteps[src.SubsampleRatio]
	size := image.Pt((w+step.X-1)/step.X, (h+step.Y-1)/step.Y)
	blue := chroma{src.Cb, src.CStride, size, step}
	red := chroma{src.Cr, src.CStride, size, step}
	cb, cr := make([]uint8, size.X*step.X), make([]uint8, size.X*step.X)
	out := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		simd.FromYCbCr(row(out, y), src.Y[y*src.YStride:][:w], blue.expand(cb, y), red.expand(cr, y), &matrix)
	}
	return out
}

func fromGrey(src *image.Gray) *image.NRGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	neutral := bytes.Repeat([]uint8{128}, w)
	out := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		simd.FromYCbCr(row(out, y), src.Pix[y*src.Stride:][:w], neutral, neutral, &jfif)
	}
	return out
}

var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2}, image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}

// lumaWeights are the shares of red and blue in luma.
type lumaWeights struct{ red, blue float64 }

var bt601, bt709, bt2020 = lumaWeights{0.299, 0.114}, lumaWeights{0.2126, 0.0722}, lumaWeights{0.2627, 0.0593}

type colourMatrix = simd.ColourMatrix

// jfif has libjpeg's roundings of full-range BT.601.
var jfif = colourMatrix{Offset: 1 << 15, Luma: 1 << 16, RedCr: 91881, GreenCb: 22554, GreenCr: 46802, BlueCb: 116130}

// newColourMatrix is for samples that span 0 to 255, or else video's 16 to 235 (to 240 for chroma).
func newColourMatrix(w lumaWeights, fullRange bool) colourMatrix {
	black, luma, chroma := 0.0, 1.0, 1.0
	if !fullRange {
		black, luma, chroma = 16, 255.0/219, 255.0/224
	}
	fixed := func(x float64) int32 { return int32(math.Round(x * (1 << 16))) }
	red, blue, green := 2*(1-w.red)*chroma, 2*(1-w.blue)*chroma, 1-w.red-w.blue
	return colourMatrix{
		Offset: fixed(0.5 - black*luma), Luma: fixed(luma),
		RedCr: fixed(red), GreenCb: fixed(blue * w.blue / green), GreenCr: fixed(red * w.red / green), BlueCb: fixed(blue),
	}
}

// chroma is a colour plane with one sample for each step of the image's pixels.
type chroma struct {
	pix        []uint8
	stride     int
	size, step image.Point
}

func (c chroma) row(y int) []uint8 {
	return c.pix[min(max(y, 0), c.size.Y-1)*c.stride:][:c.size.X]
}

// expand returns the samples of image row y, using out if it must. Each weighs the nearer stored
// sample three times the farther, and rounds up and down in turn.
func (c chroma) expand(out []uint8, y int) []uint8 {
	near := c.row(y / c.step.Y)
	far, odd := near, y&1
	if c.step.Y == 2 {
		far = c.row(y/2 + 2*odd - 1)
	}
	switch {
	case c.step == image.Pt(1, 1):
		return near
	case c.step.X == 1:
		for x := range near {
			out[x] = uint8((3*int(near[x]) + int(far[x]) + 1 + odd) >> 2)
		}
	case c.step.X == 2 && len(near) > 2:
		left, right := int32(8), int32(7)
		if c.step.Y == 1 {
			left, right = 4, 8
		}
		last := len(near) - 1
		out[0] = uint8((12*int32(near[0]) + 4*int32(far[0]) + left) >> 4)
		simd.DoubleChroma(out[1:], near, far, right, left)
		out[2*last+1] = uint8((12*int32(near[last]) + 4*int32(far[last]) + right) >> 4)
	default:
		for x := range out {
			out[x] = near[x/c.step.X]
		}
	}
	return out
}
