package hevc

import "math/bits"

// readCoefficients reads a block's into d.residual (7.3.8.11). They are coded in groups of 4 x 4, from the last to the first.
func (d *Decoder) readCoefficients(b *block) {
	c := &d.cabac
	order := d.scanOrder(b)
	chroma := min(b.component, 1)
	groups, within := &scans[b.log2-2][order], &scans[2][order]
	lastX, lastY := c.readLastPlace(b)
	if order == vertical {
		lastX, lastY = lastY, lastX
	}
	lastGroup := int(groups.index[lastY>>2][lastX>>2])
	// coded has a bit for each group, by row.
	var coded [9]uint16
	large := false
	for i := lastGroup; i >= 0; i-- {
		at := groups.places[i]
		pattern := int(coded[at.y]>>(at.x+1)&1 | coded[at.y+1]>>at.x&1<<1)
		// found has a bit for each coefficient that is not zero, the lowest for the group's last.
		found, unread := 0, 16
		if i == lastGroup {
			unread = int(within.index[lastY&3][lastX&3])
			found = 1 << (15 - unread)
		} else if i > 0 && !c.flag(groupCodedContext+2*chroma+min(pattern, 1)) {
			continue
		}
		coded[at.y] |= 1 << at.x
		if found = c.readSignificance(b, order, i, pattern, found, unread); found == 0 {
			continue
		}
		set := 4 * chroma
		if chroma == 0 && i > 0 {
			set += 2
		}
		if large {
			set++
		}
		large = d.readLevels(found, set, 4*int(at.x), 4*int(at.y), within)
	}
}

// scanOrder follows 7.4.9.11.
func (d *Decoder) scanOrder(b *block) int {
	switch small := b.log2 == 2 || (b.log2 == 3 && d.planes[b.component].Shift.X == 0); {
	case small && abs(b.mode-horizontalMode) <= 4:
		return vertical
	case small && abs(b.mode-verticalMode) <= 4:
		return horizontal
	}
	return diagonal
}

// readLastPlace follows 9.3.4.2.3.
func (c *cabac) readLastPlace(b *block) (x, y int) {
	offset, shift := 15, b.log2-2
	if b.component == 0 {
		offset = 3*(b.log2-2) + (b.log2-1)>>2
		shift = (b.log2 + 1) >> 2
	}
	for x < 2*b.log2-1 && c.flag(lastColumnContext+offset+x>>shift) {
		x++
	}
	for y < 2*b.log2-1 && c.flag(lastRowContext+offset+y>>shift) {
		y++
	}
	if x > 3 {
		x = c.readLastSuffix(x)
	}
	if y > 3 {
		y = c.readLastSuffix(y)
	}
	return x, y
}

func (c *cabac) readLastSuffix(prefix int) int {
	length := prefix>>1 - 1
	return (2+prefix&1)<<length + c.plain(length)
}

// readSignificance adds to found those of the first unread coefficients of a group that are not zero.
func (c *cabac) readSignificance(b *block, order, group, pattern, found, unread int) int {
	if unread == 0 {
		return found
	}
	first := lumaSignificantContext
	if b.component > 0 {
		first = chromaSignificantContext
	}
	base := first + significanceOffset(b, order, group)
	if b.log2 == 2 {
		pattern = wholeBlock
	}
	offsets := &significanceContexts[order][pattern]
	for i := unread - 1; i > 0; i-- {
		found |= c.bit(base+int(offsets[i&15])) << ((15 - i) & 15)
	}
	switch {
	case group == 0:
		return found | c.bit(first)<<15
	case found == 0:
		// The group is known to have one.
		return 1 << 15
	}
	return found | c.bit(base+int(offsets[0]))<<15
}

func significanceOffset(b *block, order, group int) int {
	switch {
	case b.log2 == 2:
		return 0
	case b.component > 0 && b.log2 == 3:
		return 9
	case b.component > 0:
		return 12
	case b.log2 > 3:
		return 21 + 3*min(group, 1)
	case order == diagonal:
		return 9 + 3*min(group, 1)
	}
	return 15 + 3*min(group, 1)
}

// flaggedLevels is how many of a group's coefficients have a flag that says whether they are above one.
const flaggedLevels = 8

// nextAboveOne is the next context within a set, by the last one and its flag (9.3.4.2.6).
var nextAboveOne = [4][2]uint8{{0, 0}, {2, 0}, {3, 0}, {3, 0}}

// readLevels reads the found coefficients of the group at x, y, and reports whether any was flagged as above one.
func (d *Decoder) readLevels(found, set, x, y int, within *scan) bool {
	c := &d.cabac
	count := bits.OnesCount16(uint16(found))
	// These have a bit for each found coefficient, in the order of coding.
	aboveOne, aboveTwo := 0, 0
	context := 1
	for i := range min(count, flaggedLevels) {
		flag := c.bit(aboveOneContext + 4*set + context)
		aboveOne |= flag << (i & 15)
		context = int(nextAboveOne[context&3][flag&1])
	}
	unfinished := aboveOne | -1<<flaggedLevels
	if firstLarge := aboveOne & -aboveOne; firstLarge != 0 {
		aboveTwo = firstLarge * c.bit(aboveTwoContext+set)
		unfinished ^= firstLarge ^ aboveTwo
	}
	// The last sign may be left out, and told by whether the sum of the levels is odd.
	signCount := count
	if d.pps.signHiding && !d.unit.lossless && found>>bits.TrailingZeros16(uint16(found)) >= 1<<4 {
		signCount--
	}
	signs := c.plain(signCount)
	sum, rice := 0, 0
	for i := range count {
		level := 1 + aboveOne>>(i&15)&1 + aboveTwo>>(i&15)&1
		if unfinished>>(i&15)&1 == 1 {
			if level += c.remainder(rice); level > 3<<rice {
				rice = min(rice+1, 4)
			}
		}
		sum += level
		negative := sum & 1
		if i < signCount {
			negative = signs >> ((signCount - 1 - i) & 15) & 1
		}
		at := within.places[15-bits.TrailingZeros(uint(found))&15]
		found &= found - 1
		d.residual.put(x+int(at.x), y+int(at.y), level*(1-2*negative))
	}
	return aboveOne != 0
}
