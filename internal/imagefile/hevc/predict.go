package hevc

// The modes of prediction. Those after flatMode are directions, from the lower left round to the upper right.
const (
	planarMode     = 0
	flatMode       = 1
	horizontalMode = 10
	diagonalMode   = 18
	verticalMode   = 26
	lastMode       = 34
)

// slopes are in 32nds of a sample for each row or column, by a mode's distance from horizontal or vertical (table 8-5).
var slopes = [9]int{0, 2, 5, 9, 13, 17, 21, 26, 32}

// inverseSlopes are 8192 over the slopes.
var inverseSlopes = [9]int{0, 4096, 1638, 910, 630, 482, 390, 315, 256}

func (d *Decoder) predict(out *square, b *block) {
	samples := d.smoothed(d.gather(b), b)
	blendsEdges := b.component == 0 && b.log2 < 5
	switch b.mode {
	case planarMode:
		predictPlanar(out, samples, b.log2)
	case flatMode:
		predictFlat(out, samples, b.log2, blendsEdges)
	default:
		predictDirection(out, samples, b.mode, blendsEdges)
	}
}

// predictPlanar follows 8.4.4.2.4.
func predictPlanar(out *square, samples []uint16, log2 int) {
	side := out.side
	above := samples[2*side+1:][:side]
	right, bottom := int(samples[3*side+1]), int(samples[side-1])
	for y := range side {
		left := int(samples[2*side-1-y])
		sum := side*left + (y+1)*bottom + side
		row := out.row(y)[:len(above)]
		for x, top := range above {
			sum += right - left
			row[x] = uint16((sum + (side-1-y)*int(top)) >> ((log2 + 1) & 7))
		}
	}
}

// predictFlat follows 8.4.4.2.5.
func predictFlat(out *square, samples []uint16, log2 int, blendsEdges bool) {
	side := out.side
	corner := 2 * side
	sum := side - int(samples[corner])
	for _, sample := range samples[side : 3*side+1] {
		sum += int(sample)
	}
	mean := sum >> (log2 + 1)
	top := out.row(0)
	fill(top, uint16(mean))
	for y := 1; y < side; y++ {
		copy(out.row(y), top)
	}
	if !blendsEdges {
		return
	}
	top[0] = uint16((int(samples[corner-1]) + 2*mean + int(samples[corner+1]) + 2) >> 2)
	for i := 1; i < side; i++ {
		top[i] = uint16((int(samples[corner+1+i]) + 3*mean + 2) >> 2)
		out.pix[i*out.stride] = uint16((int(samples[corner-1-i]) + 3*mean + 2) >> 2)
	}
}

// predictDirection follows 8.4.4.2.6. A mode that points to the left side is one that points to the top, transposed.
func predictDirection(out *square, samples []uint16, mode int, blendsEdges bool) {
	side := out.side
	corner := 2 * side
	// Within the border, forward leads from the corner along the side that the mode points to.
	forward, slant := 1, mode-verticalMode
	along, across := 1, out.stride
	if mode < diagonalMode {
		forward = -1
		slant = horizontalMode - mode
		along, across = across, along
	}
	// source has that side from origin on, and before it what the other side projects on to it.
	const origin = 32
	var source [origin + 2*32 + 2]uint16
	slope, reach := slopes[abs(slant)], 2*side
	if slant < 0 {
		slope = -slope
		reach = side
		for i := 1; i < -(side * slope >> 5); i++ {
			source[origin-i] = samples[corner-forward*((i*inverseSlopes[-slant]+128)>>8)]
		}
	}
	for i := range reach + 1 {
		source[origin+i] = samples[corner+forward*i]
	}
	for i := range side {
		shift := (i + 1) * slope
		interpolate(out.pix[i*across:], along, source[origin+1+shift>>5:][:side+1], shift&31)
	}
	if slope == 0 && blendsEdges {
		for i := range side {
			out.pix[i*across] = out.clip(int(source[origin+1]) + (int(samples[corner-forward*(i+1)])-int(samples[corner]))>>1)
		}
	}
}

// interpolate stores, step apart, the values that lie some 32nds of the way from each sample to the next.
func interpolate(out []uint16, step int, samples []uint16, fraction int) {
	here := int(samples[0])
	at := 0
	for _, sample := range samples[1:] {
		next := int(sample)
		out[at] = uint16(here + (fraction*(next-here)+16)>>5)
		here = next
		at += step
	}
}
