package hevc

const mostQP = 51

// quantizer follows the quantization parameter from one coding unit to the next (8.6.1).
type quantizer struct {
	// qp is the current unit's: what was predicted for its group, plus the group's delta once that has been read.
	qp, predicted, delta int
	chromaOffsets        [3]int
	// These say what the current group has yet to read.
	needsDelta, needsOffsets bool
}

// qpRange is how far below zero a component's depth takes the parameter.
func (d *Decoder) qpRange(component int) int { return 6 * (d.sps.depths[component] - 8) }

// startQuantizationGroup does so if a block that is depth splits below its tree is large enough.
func (d *Decoder) startQuantizationGroup(x, y, depth int) {
	q := &d.quantizer
	if depth <= d.pps.chromaDepth {
		q.needsOffsets = d.slice.chromaOffsets
	}
	if depth > d.pps.qpDepth {
		return
	}
	left, above := q.qp, q.qp
	if d.neighbours.step(x) > 0 {
		left = int(d.cellAt(x-1, y).qp)
	}
	if d.neighbours.step(y) > 0 {
		above = int(d.cellAt(x, y-1).qp)
	}
	q.predicted = (left + above + 1) >> 1
	q.delta = 0
	q.needsDelta = d.pps.qpDeltas
}

func (d *Decoder) updateQP() {
	q := &d.quantizer
	if q.qp = q.predicted + q.delta; q.qp > mostQP {
		q.qp -= mostQP + 1 + d.qpRange(0)
	} else if q.qp < -d.qpRange(0) {
		q.qp += mostQP + 1 + d.qpRange(0)
	}
}

// readQPDelta follows 7.3.8.14.
func (d *Decoder) readQPDelta() {
	const longestPrefix = 5
	c := &d.cabac
	delta := 0
	for delta < longestPrefix && c.flag(qpDeltaContext+min(delta, 1)) {
		delta++
	}
	if delta == longestPrefix {
		delta += c.golomb(0)
	}
	if delta > 26+d.qpRange(0)/2 {
		c.invalid = true
		delta = 0
	}
	if delta > 0 && c.plain(1) == 1 {
		delta = -delta
	}
	d.quantizer.delta = delta
	d.quantizer.needsDelta = false
	d.updateQP()
}

// readChromaOffsets follows 7.3.8.15.
func (d *Decoder) readChromaOffsets() {
	q := &d.quantizer
	q.needsOffsets = false
	q.chromaOffsets = [3]int{}
	if d.cabac.flag(chromaOffsetContext) {
		i := 0
		for i < len(d.pps.chromaOffsets)-1 && d.cabac.flag(chromaOffsetContext+1) {
			i++
		}
		q.chromaOffsets = d.pps.chromaOffsets[i]
	}
}

// scalingQP is the parameter that scales a component's coefficients. It is never negative.
func (d *Decoder) scalingQP(component int) int {
	qp := d.quantizer.qp
	if component > 0 {
		qp += d.pps.qpOffsets[component] + d.slice.qpOffsets[component] + d.quantizer.chromaOffsets[component]
		qp = d.chromaQP(clamp(qp, -d.qpRange(component), 57))
	}
	return qp + d.qpRange(component)
}

// chromaQPs starts at 30 (table 8-10).
var chromaQPs = [...]int{29, 30, 31, 32, 33, 33, 34, 34, 35, 35, 36, 36, 37, 37}

func (d *Decoder) chromaQP(qp int) int {
	switch {
	case d.sps.chromaFormat != chroma420 || qp < 30:
		return min(qp, mostQP)
	case qp < 30+len(chromaQPs):
		return chromaQPs[qp-30]
	}
	return qp - 6
}
