package hevc

import "image"

// deblock smooths the edges of transform blocks within some trees, and along their left and top (8.7.2).
// Between intra blocks, every edge has the greatest strength.
func (d *Decoder) deblock(trees []*tree) {
	for _, across := range []image.Point{{1, 0}, {0, 1}} {
		for _, t := range trees {
			if !t.slice.deblocking.disabled {
				d.deblockTree(t, across)
			}
		}
	}
}

func (d *Decoder) deblockTree(t *tree, across image.Point) {
	area := d.areaOf(t)
	if before := d.beside(t, -across.X, -across.Y); before == nil || !d.filtersAcross(t, before) {
		area.Min = area.Min.Add(across.Mul(cellSide))
	}
	for y := area.Min.Y; y < area.Max.Y; y += cellSide {
		for x := area.Min.X; x < area.Max.X; x += cellSide {
			position := x*across.X + y*across.Y
			if after := d.cellAt(x, y); position&(1<<after.transformSize-1) == 0 {
				d.deblockCell(x, y, across, d.cellAt(x-across.X, y-across.Y), after, &t.slice.deblocking)
			}
		}
	}
}

// betas and tcs are the thresholds for 8 bits, by quantization parameter (table 8-12).
var (
	betas = [mostQP + 1]int{
		16: 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64,
	}
	tcs = [mostQP + 3]int{
		18: 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 13, 14, 16, 18, 20, 22, 24,
	}
)

// edge is where two blocks meet in a plane. As in the standard, p is the side before it and q the side after.
type edge struct {
	pix []uint16
	// across and along are steps in pix.
	across, along int
	// tc bounds the change of a sample.
	tc, brightest  int
	keepsP, keepsQ bool
}

func (d *Decoder) deblockCell(x, y int, across image.Point, before, after *cell, settings *deblocking) {
	qp := (int(before.qp) + int(after.qp) + 1) >> 1
	e := edge{keepsP: before.unfiltered, keepsQ: after.unfiltered}
	luma := &d.planes[0]
	if e.aim(luma, across, qp+settings.tcOffset); e.tc > 0 {
		beta := betas[clamp(qp+settings.betaOffset, 0, mostQP)] << (luma.Depth - 8)
		e.filterLuma(luma.offset(x, y), beta)
		e.filterLuma(luma.offset(x, y)+4*e.along, beta)
	}
	for c := 1; c < d.components(); c++ {
		plane := &d.planes[c]
		x, y := x>>plane.Shift.X, y>>plane.Shift.Y
		if (x*across.X+y*across.Y)%cellSide != 0 {
			return
		}
		if e.aim(plane, across, d.chromaQP(qp+d.pps.qpOffsets[c])+settings.tcOffset); e.tc > 0 {
			e.filterChroma(plane.offset(x, y), cellSide>>(plane.Shift.X*across.Y+plane.Shift.Y*across.X))
		}
	}
}

func (e *edge) aim(plane *Plane, across image.Point, qp int) {
	e.pix = plane.pix
	e.across = plane.offset(across.X, across.Y)
	e.along = plane.offset(across.Y, across.X)
	e.tc = tcs[clamp(qp+2, 0, len(tcs)-1)] << (plane.Depth - 8)
	e.brightest = plane.brightest()
}

// side returns the first three samples from at, away from the edge.
func side(pix []uint16, at, step int) (int, int, int) {
	return int(pix[at]), int(pix[at+step]), int(pix[at+2*step])
}

func bend(pix []uint16, at, step int) int {
	first, second, third := side(pix, at, step)
	return abs(first - 2*second + third)
}

// filterLuma does four lines, as their first and last suggest (8.7.2.5.3).
func (e *edge) filterLuma(first, beta int) {
	pix, step := e.pix, e.across
	last := first + 3*e.along
	firstP, firstQ := bend(pix, first-step, -step), bend(pix, first, step)
	lastP, lastQ := bend(pix, last-step, -step), bend(pix, last, step)
	switch {
	case firstP+firstQ+lastP+lastQ >= beta:
	case 2*max(firstP+firstQ, lastP+lastQ) < beta>>2 && e.level(first, beta) && e.level(last, beta):
		e.filterStrongly(first)
	default:
		smooth := (beta + beta>>1) >> 3
		e.filterWeakly(first, firstP+lastP < smooth, firstQ+lastQ < smooth)
	}
}

// level reports whether a line is flat on both sides, with a small step between (8.7.2.5.6).
func (e *edge) level(at, beta int) bool {
	p0, p3 := int(e.pix[at-e.across]), int(e.pix[at-4*e.across])
	q0, q3 := int(e.pix[at]), int(e.pix[at+3*e.across])
	return abs(p3-p0)+abs(q3-q0) < beta>>3 && abs(p0-q0) < (5*e.tc+1)>>1
}

// filterStrongly and filterWeakly follow 8.7.2.5.7.
func (e *edge) filterStrongly(at int) {
	pix, step, limit := e.pix, e.across, 2*e.tc
	near := func(old, sample int) uint16 { return uint16(old + clamp(sample-old, -limit, limit)) }
	for range 4 {
		p0, p1, p2 := side(pix, at-step, -step)
		q0, q1, q2 := side(pix, at, step)
		if sum := p1 + p0 + q0; !e.keepsP {
			pix[at-step] = near(p0, (p2+2*sum+q1+4)>>3)
			pix[at-2*step] = near(p1, (p2+sum+2)>>2)
			pix[at-3*step] = near(p2, (2*int(pix[at-4*step])+3*p2+sum+4)>>3)
		}
		if sum := q1 + q0 + p0; !e.keepsQ {
			pix[at] = near(q0, (q2+2*sum+p1+4)>>3)
			pix[at+step] = near(q1, (q2+sum+2)>>2)
			pix[at+2*step] = near(q2, (2*int(pix[at+3*step])+3*q2+sum+4)>>3)
		}
		at += e.along
	}
}

func (e *edge) filterWeakly(first int, smoothP, smoothQ bool) {
	pix, step, tc := e.pix, e.across, e.tc
	for line := range 4 {
		at := first + line*e.along
		p0, p1, p2 := side(pix, at-step, -step)
		q0, q1, q2 := side(pix, at, step)
		change := (9*(q0-p0) - 3*(q1-p1) + 8) >> 4
		if abs(change) >= 10*tc {
			continue
		}
		change = clamp(change, -tc, tc)
		if !e.keepsP {
			pix[at-step] = e.clip(p0 + change)
			if smoothP {
				pix[at-2*step] = e.clip(p1 + clamp(((p2+p0+1)>>1-p1+change)>>1, -(tc>>1), tc>>1))
			}
		}
		if !e.keepsQ {
			pix[at] = e.clip(q0 - change)
			if smoothQ {
				pix[at+step] = e.clip(q1 + clamp(((q2+q0+1)>>1-q1-change)>>1, -(tc>>1), tc>>1))
			}
		}
	}
}

// filterChroma follows 8.7.2.5.8.
func (e *edge) filterChroma(at, lines int) {
	pix, step := e.pix, e.across
	for range lines {
		p0, p1 := int(pix[at-step]), int(pix[at-2*step])
		q0, q1 := int(pix[at]), int(pix[at+step])
		change := clamp((4*(q0-p0)+p1-q1+4)>>3, -e.tc, e.tc)
		if !e.keepsP {
			pix[at-step] = e.clip(p0 + change)
		}
		if !e.keepsQ {
			pix[at] = e.clip(q0 - change)
		}
		at += e.along
	}
}

func (e *edge) clip(sample int) uint16 { return uint16(clamp(sample, 0, e.brightest)) }
