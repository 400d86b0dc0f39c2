package hevc

// border has the samples that a block is predicted from, in one line: up its left side from twice its height,
// through the corner, and along its top to twice its width.
type border struct{ raw, smooth [4*32 + 1]uint16 }

// gather fills in for the samples that are not decoded yet, or lie elsewhere (8.4.4.2.2).
func (d *Decoder) gather(b *block) []uint16 {
	plane := &d.planes[b.component]
	side := 1 << b.log2
	corner := 2 * side
	samples := d.border.raw[:2*corner+1]
	n := &d.neighbours
	x, y := b.x<<plane.Shift.X, b.y<<plane.Shift.Y
	column, row := n.step(x), n.step(y)
	turn := n.turns[row+1][column+1]
	left, above := 0, 0
	if n.turns[row+1][column] < turn {
		left = side
		if n.turns[row+1+side<<plane.Shift.Y>>2][column] < turn {
			left = min(2*side, plane.Size.Y-b.y)
		}
	}
	if n.turns[row][column+1] < turn {
		above = side
	}
	aboveRight := 0
	if n.turns[row][column+1+side<<plane.Shift.X>>2] < turn {
		aboveRight = min(side, plane.Size.X-b.x-side)
	}
	at := plane.offset(b.x, b.y)
	for i := range left {
		samples[corner-1-i] = plane.pix[at-1+i*plane.stride]
	}
	if above+aboveRight > 0 {
		copy(samples[corner+1+side-above:], plane.pix[at-plane.stride:][side-above:side+aboveRight])
	}
	// A slice may start anywhere in the row above, so each of its parts may be missing by itself.
	switch {
	case n.turns[row][column] < turn:
		samples[corner] = plane.pix[at-plane.stride-1]
	case left > 0:
		samples[corner] = samples[corner-1]
	case above+aboveRight > 0:
		samples[corner] = samples[corner+1+side-above]
	default:
		samples[corner] = 1 << (plane.Depth - 1)
	}
	fill(samples[:corner-left], samples[corner-left])
	fill(samples[corner+1:][:side-above], samples[corner])
	fill(samples[corner+1+side+aboveRight:], samples[corner+side+aboveRight])
	return samples
}

// smoothedBeyond is how far from horizontal and vertical a mode must be for its border to be smoothed, by the block's size.
var smoothedBeyond = [6]int{2: lastMode, 3: 7, 4: 1, 5: 0}

// smoothed follows 8.4.4.2.3.
func (d *Decoder) smoothed(samples []uint16, b *block) []uint16 {
	plane := &d.planes[b.component]
	slant := min(abs(b.mode-horizontalMode), abs(b.mode-verticalMode))
	if b.mode == flatMode || plane.Shift.X > 0 || slant <= smoothedBeyond[b.log2] {
		return samples
	}
	out := d.border.smooth[:len(samples)]
	if d.sps.strongSmoothing && b.component == 0 && b.log2 == 5 && straight(samples, plane.Depth) && straight(samples[64:], plane.Depth) {
		for i := range 65 {
			out[i] = uint16(((64-i)*int(samples[0]) + i*int(samples[64]) + 32) >> 6)
			out[64+i] = uint16(((64-i)*int(samples[64]) + i*int(samples[128]) + 32) >> 6)
		}
		return out
	}
	before, here := int(samples[0]), int(samples[1])
	for i := 2; i < len(samples); i++ {
		after := int(samples[i])
		out[i-1] = uint16((before + 2*here + after + 2) >> 2)
		before, here = here, after
	}
	out[0] = samples[0]
	out[len(out)-1] = uint16(here)
	return out
}

// straight reports whether one side of the largest border is nearly a ramp.
func straight(samples []uint16, depth int) bool {
	return abs(int(samples[0])+int(samples[64])-2*int(samples[32])) < 1<<(depth-5)
}
