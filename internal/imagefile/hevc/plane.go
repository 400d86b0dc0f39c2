package hevc

import "image"

// Plane is one component of a picture.
type Plane struct {
	Size image.Point
	// Shift gives the halvings of the plane in each direction, against luma.
	Shift image.Point
	// Depth is the bits of a sample.
	Depth int

	pix    []uint16
	stride int
}

func (p *Plane) reset(sps *sequence, component int) {
	p.Shift = image.Point{}
	if component > 0 {
		p.Shift = sps.chromaShift()
	}
	p.Size = p.Samples(image.Rectangle{Max: sps.size}).Max
	p.Depth = sps.depths[component]
	// Rows that are a power of two apart would crowd each other out of the processor's cache.
	p.stride = p.Size.X | 32
	p.pix = resized(p.pix, p.stride*p.Size.Y)
}

// Row returns the samples of the y-th row from the top.
func (p *Plane) Row(y int) []uint16 { return p.pix[y*p.stride:][:p.Size.X] }

// Samples returns those of the plane that cover an area of luma.
func (p *Plane) Samples(area image.Rectangle) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(area.Min.X>>p.Shift.X, area.Min.Y>>p.Shift.Y),
		Max: image.Pt((area.Max.X+p.Shift.X)>>p.Shift.X, (area.Max.Y+p.Shift.Y)>>p.Shift.Y),
	}
}

func (p *Plane) offset(x, y int) int { return y*p.stride + x }

func (p *Plane) brightest() int { return 1<<p.Depth - 1 }

// copyArea takes samples from a plane of the same shape.
func (p *Plane) copyArea(from *Plane, area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		copy(p.Row(y)[area.Min.X:area.Max.X], from.Row(y)[area.Min.X:])
	}
}

// square is a block of a plane.
type square struct {
	pix          []uint16
	stride, side int
	brightest    int
}

func (p *Plane) square(x, y, log2 int) square {
	return square{p.pix[p.offset(x, y):], p.stride, 1 << log2, p.brightest()}
}

func (s *square) row(y int) []uint16 { return s.pix[y*s.stride:][:s.side] }

func (s *square) clip(sample int) uint16 { return uint16(clamp(sample, 0, s.brightest)) }
