package imagefile

import (
	"encoding/binary"
	"image"
)

// fromYCbCr converts as libjpeg does, and so as browsers and Pillow do: halved chroma is interpolated.
// Go's own conversion repeats chroma samples, which leaves steps on coloured edges and shifts the features.
func fromYCbCr(src *image.YCbCr) *image.NRGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	step := chromaSteps[src.SubsampleRatio]
	size := image.Pt((w+step.X-1)/step.X, (h+step.Y-1)/step.Y)
	blue := chroma{src.Cb, src.CStride, size, step}
	red := chroma{src.Cr, src.CStride, size, step}
	cb, cr := make([]uint8, size.X*step.X), make([]uint8, size.X*step.X)
	out := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		convertRow(row(out, y), src.Y[y*src.YStride:][:w], blue.expand(cb, y), red.expand(cr, y))
	}
	return out
}

var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2}, image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}

// convertRow applies JFIF's equations in 16-bit fixed point.
func convertRow(out, luma, cb, cr []uint8) {
	const half = 1 << 15
	cb, cr = cb[:len(luma)], cr[:len(luma)]
	for x, l := range luma {
		y, u, v := int32(l)<<16+half, int32(cb[x])-128, int32(cr[x])-128
		putPixel(out[4*x:], (y+91881*v)>>16, (y-22554*u-46802*v)>>16, (y+116130*u)>>16)
	}
}

// putPixel stores an opaque pixel, clamping each channel.
func putPixel(out []uint8, r, g, b int32) {
	if uint32(r|g|b) > 255 {
		r, g, b = min(max(r, 0), 255), min(max(g, 0), 255), min(max(b, 0), 255)
	}
	binary.LittleEndian.PutUint32(out, uint32(r|g<<8|b<<16)|0xff<<24)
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
		left, right := 8, 7
		if c.step.Y == 1 {
			left, right = 4, 8
		}
		here := 3*int(near[0]) + int(far[0])
		before := here
		for x := range near {
			next := min(x+1, len(near)-1)
			after := 3*int(near[next]) + int(far[next])
			out[2*x] = uint8((3*here + before + left) >> 4)
			out[2*x+1] = uint8((3*here + after + right) >> 4)
			before, here = here, after
		}
	default:
		for x := range out {
			out[x] = near[x/c.step.X]
		}
	}
	return out
}
