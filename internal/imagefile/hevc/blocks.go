package hevc

// block is a square of one component that is predicted and transformed as a whole. x and y are in that component's samples.
type block struct{ component, x, y, log2, mode int }

// codedChroma says, for each chroma component, whether it has coefficients. In 4:2:2, a second bit is for the lower square.
type codedChroma [2]uint8

// decodeTransformTree follows 7.3.8.8.
func (d *Decoder) decodeTransformTree(x, y, log2 int, coded codedChroma) {
	depth := d.unit.log2 - log2
	split := d.splitsTransform(log2, depth)
	if format := d.sps.chromaFormat; format == monochrome {
		coded = codedChroma{}
	} else if log2 > 2 || format == chroma444 {
		for i := range coded {
			if coded[i] == 0 {
				continue
			}
			coded[i] = uint8(d.cabac.bit(chromaCodedContext + depth))
			if format == chroma422 && (!split || log2 == 3) {
				coded[i] |= uint8(d.cabac.bit(chromaCodedContext+depth)) << 1
			}
		}
	}
	if !split {
		d.decodeTransformUnit(x, y, log2, d.cabac.flag(lumaCodedContext+1-min(depth, 1)), coded)
		return
	}
	for i := range 4 {
		d.decodeTransformTree(x+i&1<<(log2-1), y+i>>1<<(log2-1), log2-1, coded)
	}
}

func (d *Decoder) splitsTransform(log2, depth int) bool {
	if d.unit.quartered {
		depth--
	}
	if log2 > d.sps.mostTransform || depth < 0 {
		return true
	}
	return log2 > d.sps.leastTransform && depth < d.sps.transformDepth && d.cabac.flag(splitTransformContext+5-log2)
}

// decodeTransformUnit follows 7.3.8.10.
func (d *Decoder) decodeTransformUnit(x, y, log2 int, lumaCoded bool, coded codedChroma) {
	chromaCoded := coded != codedChroma{}
	if d.quantizer.needsDelta && (lumaCoded || chromaCoded) {
		d.readQPDelta()
	}
	if d.quantizer.needsOffsets && chromaCoded && !d.unit.lossless {
		d.readChromaOffsets()
	}
	d.keepTransformSize(x, y, log2)
	quarter := d.unit.quarter(x, y)
	d.decodeBlock(&block{0, x, y, log2, d.unit.lumaModes[quarter]}, lumaCoded)
	if d.sps.chromaFormat == monochrome {
		return
	}
	shift := d.planes[1].Shift
	if log2-shift.X < 2 {
		// Four of the smallest luma blocks share their chroma, which comes after the last.
		if x&y&4 == 0 {
			return
		}
		x -= 4
		y -= 4
		log2++
	}
	for i, squares := range coded {
		b := block{1 + i, x >> shift.X, y >> shift.Y, log2 - shift.X, d.unit.chromaModes[quarter]}
		d.decodeBlock(&b, squares&1 != 0)
		if d.sps.chromaFormat == chroma422 {
			b.y += 1 << b.log2
			d.decodeBlock(&b, squares&2 != 0)
		}
	}
}

func (d *Decoder) keepTransformSize(x, y, log2 int) {
	for top := y; top < y+1<<log2; top += cellSide {
		cells := d.cellRow(x, top, 1<<log2)
		for i := range cells {
			cells[i].transformSize = uint8(log2)
		}
	}
}

func (d *Decoder) decodeBlock(b *block, coded bool) {
	plane := &d.planes[b.component]
	out := plane.square(b.x, b.y, b.log2)
	d.predict(&out, b)
	if !coded {
		return
	}
	skipsTransform := !d.unit.lossless && b.log2 <= d.pps.mostSkipped && d.cabac.flag(skipTransformContext+min(b.component, 1))
	d.setScale(b, skipsTransform)
	d.readCoefficients(b)
	switch shift := 20 - plane.Depth; {
	case d.unit.lossless:
		d.residual.addUntransformed(&out, 1, 1)
	case skipsTransform:
		d.residual.addUntransformed(&out, 5+b.log2, shift)
	default:
		d.residual.addTransformed(&out, b.component == 0 && b.log2 == 2, shift)
	}
}

var levelScales = [6]int{40, 45, 51, 57, 64, 72}

// setScale follows 8.6.4.2.
func (d *Decoder) setScale(b *block, skipsTransform bool) {
	r := &d.residual
	r.matrix = &flatMatrix
	r.repeat = max(b.log2-3, 0)
	if d.unit.lossless {
		// These undo the flat weight.
		r.scale = 1
		r.shift = 4
		return
	}
	qp := d.scalingQP(b.component)
	r.scale = levelScales[qp%6] << (qp / 6)
	r.shift = d.sps.depths[b.component] + b.log2 - 5
	if lists := d.sps.scaling; lists != nil && (!skipsTransform || b.log2 == 2) {
		if d.pps.scaling != nil {
			lists = d.pps.scaling
		}
		r.matrix = &lists[b.log2-2][b.component]
	}
}
