package hevc

// codingUnit is the one being decoded.
type codingUnit struct {
	x, y, log2 int
	lossless   bool
	// quartered says that each quarter has its own mode. Otherwise the four are the same.
	quartered              bool
	lumaModes, chromaModes [4]int
}

// quarter returns the index of the one that a luma sample is in.
func (u *codingUnit) quarter(x, y int) int { return (y-u.y)>>(u.log2-1)<<1 | (x-u.x)>>(u.log2-1) }

// decodeQuadtree follows 7.3.8.4.
func (d *Decoder) decodeQuadtree(x, y, log2 int) {
	side := 1 << log2
	split := log2 > d.sps.leastCoding
	if split && x+side <= d.sps.size.X && y+side <= d.sps.size.Y {
		split = d.cabac.flag(splitCodingContext + d.smallerNeighbour(x, y, -1, 0, log2) + d.smallerNeighbour(x, y, 0, -1, log2))
	}
	d.startQuantizationGroup(x, y, d.sps.tree-log2)
	if !split {
		d.decodeCodingUnit(x, y, log2)
		return
	}
	for i := range 4 {
		if x, y := x+i&1*side/2, y+i>>1*side/2; x < d.sps.size.X && y < d.sps.size.Y {
			d.decodeQuadtree(x, y, log2-1)
		}
	}
}

func (d *Decoder) smallerNeighbour(x, y, dx, dy, log2 int) int {
	if d.neighbours.available(x, y, dx, dy) && int(d.cellAt(x+dx, y+dy).codingSize) < log2 {
		return 1
	}
	return 0
}

// decodeCodingUnit follows 7.3.8.5.
func (d *Decoder) decodeCodingUnit(x, y, log2 int) {
	u := &d.unit
	*u = codingUnit{x: x, y: y, log2: log2}
	u.lossless = d.pps.lossless && d.cabac.flag(losslessContext)
	u.quartered = log2 == d.sps.leastCoding && !d.cabac.flag(partitionContext)
	d.updateQP()
	pcm := !u.quartered && log2 >= d.sps.pcm.least && log2 <= d.sps.pcm.most && d.cabac.terminates()
	if pcm {
		d.readPCM()
	} else {
		d.readLumaModes()
		d.readChromaModes()
		d.decodeTransformTree(x, y, log2, codedChroma{1, 1})
	}
	for top := y; top < y+1<<log2; top += cellSide {
		cells := d.cellRow(x, top, 1<<log2)
		for i := range cells {
			cells[i].qp = int8(d.quantizer.qp)
			cells[i].codingSize = uint8(log2)
			cells[i].unfiltered = u.lossless || (pcm && d.sps.pcm.unfiltered)
		}
	}
}

func (d *Decoder) readPCM() {
	u := &d.unit
	r := bitReader{data: d.cabac.rest()}
	for c := range d.components() {
		plane := &d.planes[c]
		depth := d.sps.pcm.depths[c]
		for y := range 1 << (u.log2 - plane.Shift.Y) {
			row := plane.Row(u.y>>plane.Shift.Y + y)[u.x>>plane.Shift.X:]
			for x := range 1 << (u.log2 - plane.Shift.X) {
				row[x] = uint16(r.bits(depth) << (plane.Depth - depth))
			}
		}
	}
	d.cabac.invalid = d.cabac.invalid || r.err != nil
	d.cabac.start(r.data[r.nextByte():])
	d.keepMode(u.x, u.y, u.log2, flatMode)
	d.keepTransformSize(u.x, u.y, u.log2)
}

func (d *Decoder) readLumaModes() {
	u := &d.unit
	parts, log2 := 1, u.log2
	if u.quartered {
		parts = 4
		log2--
	}
	var likely [4]bool
	for i := range parts {
		likely[i] = d.cabac.flag(likelyModeContext)
	}
	for i := range parts {
		x, y := u.x+i&1<<log2, u.y+i>>1<<log2
		n := &d.neighbours
		mode := d.readLumaMode(likely[i], likelyModes(int(n.leftModes[n.step(y)]), int(n.aboveModes[n.step(x)])))
		d.keepMode(x, y, log2, mode)
		fill(u.lumaModes[i:], mode)
	}
}

func (d *Decoder) readLumaMode(likely bool, candidates [3]int) int {
	if likely {
		return candidates[d.cabac.unary(2)]
	}
	// The other modes are numbered without the candidates.
	mode := d.cabac.plain(5)
	a, b, c := candidates[0], candidates[1], candidates[2]
	least, most := min(a, b, c), max(a, b, c)
	for _, candidate := range [3]int{least, a + b + c - least - most, most} {
		if mode >= candidate {
			mode++
		}
	}
	return mode
}

// likelyModes follows 8.4.2.
func likelyModes(left, above int) [3]int {
	switch {
	case left == above && left <= flatMode:
		return [3]int{planarMode, flatMode, verticalMode}
	case left == above:
		return [3]int{left, 2 + (left+29)%32, 2 + (left-1)%32}
	case left != planarMode && above != planarMode:
		return [3]int{left, above, planarMode}
	case left != flatMode && above != flatMode:
		return [3]int{left, above, flatMode}
	}
	return [3]int{left, above, verticalMode}
}

func (d *Decoder) keepMode(x, y, log2, mode int) {
	n := &d.neighbours
	fill(n.leftModes[n.step(y):][:1<<(log2-2)], uint8(mode))
	fill(n.aboveModes[n.step(x):][:1<<(log2-2)], uint8(mode))
}

// modesIn422 keeps a direction the same where chroma is halved only across (table 8-3).
var modesIn422 = [...]int{0, 1, 2, 2, 2, 2, 3, 5, 7, 8, 10, 12, 13, 15, 17, 18, 19, 20, 21, 22, 23, 23, 24, 24, 25, 25, 26, 27, 27, 28, 28, 29, 29, 30, 31}

// readChromaModes follows 8.4.3.
func (d *Decoder) readChromaModes() {
	u := &d.unit
	parts := 1
	if d.sps.chromaFormat == monochrome {
		return
	} else if d.sps.chromaFormat == chroma444 && u.quartered {
		parts = 4
	}
	for i, mode := range u.lumaModes[:parts] {
		if d.cabac.flag(chromaModeContext) {
			if named := [4]int{planarMode, verticalMode, horizontalMode, flatMode}[d.cabac.plain(2)]; named != mode {
				mode = named
			} else {
				mode = lastMode
			}
		}
		if d.sps.chromaFormat == chroma422 {
			mode = modesIn422[mode]
		}
		fill(u.chromaModes[i:], mode)
	}
}
