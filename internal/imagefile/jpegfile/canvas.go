package jpegfile

import "image"

// canvas receives the units in one area of the image.
type canvas struct {
	// units is the area in minimum coded units, and size its size in the canvas's own pixels.
	units  image.Rectangle
	size   image.Point
	ratio  image.YCbCrSubsampleRatio
	planes []plane
}

type plane struct {
	pix []uint8
	// side is that of one block on this plane.
	stride, side int
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (f *File) newCanvas(area image.Rectangle, reduction int) *canvas {
	w, h := 8*f.components[0].across, 8*f.components[0].down
	c := &canvas{
		units: image.Rect(area.Min.X/w, area.Min.Y/h, ceilDiv(area.Max.X, w), ceilDiv(area.Max.Y, h)),
		size:  image.Pt(ceilDiv(area.Dx(), reduction), ceilDiv(area.Dy(), reduction)),
		ratio: subsampling[f.lumaBlocks()],
	}
	sides := [3]int{8 / reduction, 8 / reduction, 8 / reduction}
	// Colour that was halved already is reduced less, or it would end up blurred even in the encoder's input.
	if reduction > 2 && c.ratio == image.YCbCrSubsampleRatio420 {
		sides[1], sides[2], c.ratio = 2*sides[0], 2*sides[0], image.YCbCrSubsampleRatio444
	}
	for i, component := range f.components {
		stride := c.units.Dx() * component.across * sides[i]
		c.planes = append(c.planes, plane{make([]uint8, stride*c.units.Dy()*component.down*sides[i]), stride, sides[i]})
	}
	return c
}

// at returns where a block of a unit starts in its plane.
func (c *canvas) at(unit image.Point, b *unitBlock) (pix []uint8, stride int) {
	p := &c.planes[b.component]
	x, y := (unit.X-c.units.Min.X)*b.across+b.x, (unit.Y-c.units.Min.Y)*b.down+b.y
	return p.pix[(y*p.stride+x)*p.side:], p.stride
}

var subsampling = map[image.Point]image.YCbCrSubsampleRatio{
	{1, 1}: image.YCbCrSubsampleRatio444, {2, 1}: image.YCbCrSubsampleRatio422,
	{2, 2}: image.YCbCrSubsampleRatio420, {1, 2}: image.YCbCrSubsampleRatio440,
}

func (f *File) lumaBlocks() image.Point {
	return image.Pt(f.components[0].across, f.components[0].down)
}

func (f *File) image(c *canvas) image.Image {
	bounds, luma := image.Rectangle{Max: c.size}, c.planes[0]
	if f.Grey() {
		return &image.Gray{Pix: luma.pix, Stride: luma.stride, Rect: bounds}
	}
	return &image.YCbCr{
		Y: luma.pix, Cb: c.planes[1].pix, Cr: c.planes[2].pix, YStride: luma.stride, CStride: c.planes[1].stride,
		SubsampleRatio: c.ratio, Rect: bounds,
	}
}
