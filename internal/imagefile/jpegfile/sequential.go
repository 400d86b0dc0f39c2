package jpegfile

import (
	"bytes"
	"image"
	"io"
	"slices"
)

// sequentialDecoder reads the one scan of a sequential file.
type sequentialDecoder struct {
	*decoder
	scanReader
	// tracer is set if the whole image needs only the first codes of each block.
	tracer *tracer
	// lost counts the units for which the scan had no bits.
	lost int
	// means and heads are room for readCoarsely.
	means []int32
	heads []blockHead
}

func (d *decoder) decodeSequential(f *File) error {
	t := typicalTables()
	at := slices.IndexFunc(f.segments, func(s segment) bool { return s.marker == startOfScan })
	for _, s := range f.segments[:at] {
		if err := t.read(s); err != nil {
			return err
		}
	}
	header, coded := f.segments[at].body, f.segments[at].coded
	if len(header) != 4+2*len(f.components) {
		return errDamaged
	}
	for i := range f.components {
		blocks := f.unitBlocks(i, &t, header[2+2*i])
		if blocks[0].dc == nil || blocks[0].ac == nil {
			return errDamaged
		}
		d.blocks = append(d.blocks, blocks...)
	}
	if !f.Ended {
		coded = bytes.TrimRight(coded, "\x00") // what a failed write leaves on a memory card
	}
	units := d.whole.units.Dx() * d.whole.units.Dy()
	s := &sequentialDecoder{decoder: d, scanReader: newScanReader(coded, t.interval, units)}
	defer s.close()
	if units > 0 && d.whole.planes[0].side <= 2 && d.whole.planes[len(f.components)-1].side <= 2 {
		s.tracer = newTracer(&s.scanReader, d.blocks, units)
		defer s.tracer.close()
	}
	d.eachSpan(s.readSpan)
	// Browsers show a finished file whose scan stops a little short; they fill the rest with grey.
	if s.lost > units/4 || (s.lost > 0 && !f.Ended) {
		return io.ErrUnexpectedEOF
	}
	return nil
}

func (d *sequentialDecoder) readSpan(unit image.Point, count int, covering []*canvas) {
	for end := unit.X + count; unit.X < end; unit.X++ {
		d.startUnit()
		if d.exhausted() {
			d.loseUnit(unit, covering)
			continue
		}
		var marks []uint32
		if d.tracer != nil && len(covering) == 0 {
			marks = d.tracer.take(min(end-unit.X, d.left+1))
		}
		if marks == nil {
			d.readUnit(unit, covering)
			continue
		}
		d.readCoarsely(unit, marks)
		more := len(marks)/len(d.blocks) - 1
		unit.X += more
		d.left -= more
	}
}

func (d *sequentialDecoder) loseUnit(unit image.Point, covering []*canvas) {
	d.lost++
	d.values = [64]int32{}
	for i := range d.blocks {
		d.paint(unit, &d.blocks[i], covering)
	}
}

func (d *sequentialDecoder) readUnit(unit image.Point, covering []*canvas) {
	for i := range d.blocks {
		b := &d.blocks[i]
		d.predictors[b.component] += d.bits.difference(b.dc)
		d.values = [64]int32{d.predictors[b.component] * b.quant[0]}
		d.bits.readDetail(b.ac, b.quant, &d.values)
		d.paint(unit, b, covering)
	}
}
