package jpegfile

import (
	"bytes"
	"image"
	"io"
	"slices"
)

// MaxReduction is the most that Decode can shrink: to one pixel a block, which needs no transform.
const MaxReduction = 8

// Decodable says that the file is of the kind that Decode reads.
func (f *File) Decodable() bool {
	_, usual := subsampling[f.lumaBlocks()]
	subsampledOddly := slices.ContainsFunc(f.components[1:], func(c component) bool { return c.across != 1 || c.down != 1 })
	return (f.Progressive() || f.scans == 1) && f.plainColour() && usual && !subsampledOddly
}

// Progressive says that decoding holds every coefficient in memory, at whatever reduction.
func (f *File) Progressive() bool { return f.frame == progressiveFrame }

// Decode returns the image at 1/reduction of its size (1, 2, 4 or 8), and each area at full size.
// Areas start at multiples of 16. The images are *image.Gray or *image.YCbCr.
func (f *File) Decode(reduction int, areas []image.Rectangle) (whole image.Image, parts []image.Image, err error) {
	d := &decoder{whole: f.newCanvas(image.Rect(0, 0, f.Width, f.Height), reduction)}
	for _, area := range areas {
		d.parts = append(d.parts, f.newCanvas(area, 1))
	}
	if f.Progressive() {
		err = d.startProgressive(f)
	} else {
		err = d.startSequential(f)
	}
	if err != nil {
		return nil, nil, err
	}
	// Browsers show a finished file whose scan stops a little short; they fill the rest with grey.
	size := d.whole.units.Size()
	if lost := d.decodeUnits(); lost > size.X*size.Y/4 || (lost > 0 && !f.Ended) {
		return nil, nil, io.ErrUnexpectedEOF
	}
	for _, part := range d.parts {
		parts = append(parts, f.image(part))
	}
	return f.image(d.whole), parts, nil
}

// unitBlock is one of the blocks of a minimum coded unit.
type unitBlock struct {
	component          int
	x, y, across, down int
	dc, ac             *huffman
	quant              *[64]int32
	// skipper is set if only the block's mean is wanted.
	skipper *skipper
}

// unitBlocks returns a component's blocks in a unit, with the Huffman tables that a scan selects for it.
func (f *File) unitBlocks(component int, t *tables, selectors byte) []unitBlock {
	c := f.components[component]
	var blocks []unitBlock
	for n := range c.across * c.down {
		blocks = append(blocks, unitBlock{
			component: component, x: n % c.across, y: n / c.across, across: c.across, down: c.down,
			dc: t.huffman[0][selectors>>4&3], ac: t.huffman[1][selectors&3], quant: &t.quant[c.quant],
		})
	}
	return blocks
}

// decoder fills canvases from the one scan of a sequential file, or from the coefficients of a progressive one.
type decoder struct {
	scanReader
	coefficients []coefficients

	blocks []unitBlock
	whole  *canvas
	parts  []*canvas
}

func (d *decoder) startProgressive(f *File) (err error) {
	if !f.Ended {
		return io.ErrUnexpectedEOF
	}
	t := typicalTables()
	d.coefficients, err = f.readProgressive(&t, d.whole.units.Size())
	for i := range f.components {
		d.blocks = append(d.blocks, f.unitBlocks(i, &t, 0)...)
	}
	return err
}

func (d *decoder) startSequential(f *File) error {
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
	if !f.Ended {
		coded = bytes.TrimRight(coded, "\x00") // what a failed write leaves on a memory card
	}
	d.scanReader = newScanReader(coded, t.interval)
	for i := range f.components {
		blocks := f.unitBlocks(i, &t, header[2+2*i])
		if blocks[0].dc == nil || blocks[0].ac == nil {
			return errDamaged
		}
		if d.whole.planes[i].side == 1 {
			skipper := newSkipper(blocks[0].ac)
			for k := range blocks {
				blocks[k].skipper = skipper
			}
		}
		d.blocks = append(d.blocks, blocks...)
	}
	return nil
}

// decodeUnits fills the canvases, and returns the number of units for which the scan had no bits.
func (d *decoder) decodeUnits() (lost int) {
	var inRow, covering []*canvas
	size := d.whole.units.Size()
	for y := range size.Y {
		inRow = slices.DeleteFunc(append(inRow[:0], d.parts...), func(c *canvas) bool { return y < c.units.Min.Y || y >= c.units.Max.Y })
		for x := range size.X {
			covering = covering[:0]
			if d.whole.planes[0].side == 8 {
				covering = append(covering, d.whole)
			}
			for _, c := range inRow {
				if x >= c.units.Min.X && x < c.units.Max.X {
					covering = append(covering, c)
				}
			}
			if d.coefficients != nil {
				d.paintUnit(image.Pt(x, y), covering)
				continue
			}
			d.startUnit()
			blank := d.exhausted()
			if blank {
				lost++
			}
			d.decodeUnit(image.Pt(x, y), covering, blank)
		}
	}
	return lost
}

// decodeUnit does the least that the whole image's size, and the full-size canvases that cover the unit, need.
func (d *decoder) decodeUnit(unit image.Point, covering []*canvas, blank bool) {
	for i := range d.blocks {
		b := &d.blocks[i]
		if blank {
			d.paint(unit, b, &block{}, covering)
			continue
		}
		d.predictors[b.component] += d.bits.difference(b.dc)
		mean := d.predictors[b.component] * b.quant[0]
		if b.skipper != nil && len(covering) == 0 {
			pix, _ := d.whole.at(unit, b)
			pix[0] = meanLevel(mean)
			d.bits.skipDetail(b.skipper)
			continue
		}
		values := block{mean}
		d.bits.readDetail(b.ac, b.quant, &values)
		d.paint(unit, b, &values, covering)
	}
}

// paintUnit paints a unit whose coefficients have all been read.
func (d *decoder) paintUnit(unit image.Point, covering []*canvas) {
	for i := range d.blocks {
		b := &d.blocks[i]
		var values block
		for k, value := range d.coefficients[b.component].at(unit, b) {
			values[zigzag[k]&63] = int32(value) * b.quant[k]
		}
		d.paint(unit, b, &values, covering)
	}
}

func meanLevel(mean int32) uint8 { return level((mean + 4) >> 3) }

func (d *decoder) paint(unit image.Point, b *unitBlock, values *block, covering []*canvas) {
	pix, stride := d.whole.at(unit, b)
	switch side := d.whole.planes[b.component].side; side {
	case 1:
		pix[0] = meanLevel(values[0])
	case 2, 4:
		values.storeReduced(pix, stride, side)
	}
	if len(covering) > 0 {
		values.inverse()
	}
	for _, c := range covering {
		values.store(c.at(unit, b))
	}
}
