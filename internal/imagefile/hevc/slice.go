package hevc

import "errors"

// slice is the header (7.3.6) that a run of trees shares. It may be coded in several segments.
type slice struct {
	// number counts a picture's slices in the order of coding.
	number int
	// sao is for luma and for chroma.
	sao                [2]bool
	qp                 int
	qpOffsets          [3]int
	chromaOffsets      bool
	deblocking         deblocking
	filterAcrossSlices bool
}

var errNotStill = errors.New("its image is predicted from another, as in a video")

// readSegmentHeader leaves r at the segment's data. It returns the address of its first tree, and whether it goes on with the last slice.
func (d *Decoder) readSegmentHeader(r *bitReader, kind int, first bool) (address int, dependent bool) {
	if !first {
		dependent = d.pps.dependentSlices && r.flag()
		address = r.bits(indexBits(len(d.trees)))
	}
	if !dependent {
		d.slice = d.readSlice(r, kind)
	}
	if d.pps.wavefronts || d.pps.columns.count*d.pps.rows.count > 1 {
		// Each part of the data starts where the last one ends, so their offsets are not needed.
		if offsets := r.upTo(len(d.trees)); offsets > 0 {
			r.skip(offsets * (1 + r.upTo(31)))
		}
	}
	if d.pps.headerExtension {
		r.skip(8 * r.upTo(256))
	}
	if endMark := r.flag(); !endMark {
		r.fail(errDamaged)
	}
	return address, dependent
}

func (d *Decoder) readSlice(r *bitReader, kind int) *slice {
	const intraSlice = 2
	s := &slice{number: d.decoded, deblocking: d.pps.deblocking, filterAcrossSlices: d.pps.filterAcrossSlices}
	r.skip(d.pps.extraHeaderBits)
	if r.golomb() != intraSlice {
		r.fail(errNotStill)
	}
	if d.pps.outputFlag {
		r.skip(1)
	}
	if kind != refreshWithLeading && kind != refreshAlone {
		d.sps.references.skipInSlice(r)
	}
	if d.sps.sao {
		s.sao[0] = r.flag()
		s.sao[1] = d.sps.chromaFormat != monochrome && r.flag()
	}
	s.qp = r.within(d.pps.qp+r.signed(-128, 128), -d.qpRange(0), mostQP)
	if d.pps.sliceQPOffsets {
		s.qpOffsets = readQPOffsets(r)
	}
	s.chromaOffsets = len(d.pps.chromaOffsets) > 0 && r.flag()
	if d.pps.overridableDeblocking && r.flag() {
		s.deblocking = readDeblocking(r)
	}
	if s.filterAcrossSlices && (s.sao[0] || s.sao[1] || !s.deblocking.disabled) {
		s.filterAcrossSlices = r.flag()
	}
	return s
}

// decodeSegment follows 7.3.8.1 and 9.3.1.
func (d *Decoder) decodeSegment(data []byte, dependent bool) error {
	d.cabac.start(data)
	if !dependent {
		d.cabac.resetContexts(d.slice.qp)
		d.quantizer = quantizer{qp: d.slice.qp}
	}
	for first := true; d.decoded < len(d.order); first = false {
		t := &d.trees[d.order[d.decoded]]
		d.enter(t)
		if t.at == t.tile.Min || (d.pps.wavefronts && t.at.X == t.tile.Min.X) {
			if !first && !d.cabac.nextPart() {
				return errDamaged
			}
			d.startPart(t)
		}
		d.readOffsets(t)
		d.decodeQuadtree(t.at.X<<d.sps.tree, t.at.Y<<d.sps.tree, d.sps.tree)
		if t.at.X == t.tile.Min.X+1 {
			d.rowContexts = d.cabac.contexts
		}
		d.decoded++
		ended := d.cabac.terminates()
		if d.cabac.failed() {
			return errDamaged
		}
		if ended {
			return nil
		}
	}
	return errDamaged
}

// startPart begins a tile, or a row that takes its contexts from the start of the row above.
func (d *Decoder) startPart(t *tree) {
	d.quantizer.qp = d.slice.qp
	if d.neighbour(t, 1, -1) != nil {
		d.cabac.contexts = d.rowContexts
	} else {
		d.cabac.resetContexts(d.slice.qp)
	}
}
