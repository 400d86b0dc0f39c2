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
	return f.frame != progressiveFrame && f.scans == 1 && f.plainColour() && usual && !subsampledOddly
}

// Decode returns the image at 1/reduction of its size (1, 2, 4 or 8), and each area at full size.
// Areas start at multiples of 16. The images are *image.Gray or *image.YCbCr.
func (f *File) Decode(reduction int, areas []image.Rectangle) (whole image.Image, parts []image.Image, err error) {
	d, err := f.newDecoder()
	if err != nil {
		return nil, nil, err
	}
	d.whole = f.newCanvas(image.Rect(0, 0, f.Width, f.Height), reduction)
	for _, area := range areas {
		d.parts = append(d.parts, f.newCanvas(area, 1))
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

// longestUnit is the most bytes that reading one unit can touch: six blocks of 31-bit codes, and a window.
const longestUnit = 6*64*4 + 8

// unitBlock is one of the blocks of a minimum coded unit.
type unitBlock struct {
	component          int
	x, y, across, down int
	dc, ac             *huffman
	quant              *[64]int32
}

type decoder struct {
	blocks   []unitBlock
	interval int
	coded    []byte

	bits       bitReader
	predictors [3]int32
	whole      *canvas
	parts      []*canvas
}

func (f *File) newDecoder() (*decoder, error) {
	t := typicalTables()
	at := slices.IndexFunc(f.segments, func(s segment) bool { return s.marker == startOfScan })
	for _, s := range f.segments[:at] {
		if err := t.read(s); err != nil {
			return nil, err
		}
	}
	header := f.segments[at].body
	if len(header) != 4+2*len(f.components) {
		return nil, errDamaged
	}
	d := &decoder{interval: t.interval, coded: f.segments[at].coded}
	if !f.Ended {
		d.coded = bytes.TrimRight(d.coded, "\x00") // what a failed write leaves on a memory card
	}
	d.bits.data = make([]byte, 0, len(d.coded)+longestUnit)
	for i, c := range f.components {
		selectors := header[2+2*i]
		dc, ac := t.huffman[0][selectors>>4&3], t.huffman[1][selectors&3]
		if dc == nil || ac == nil {
			return nil, errDamaged
		}
		for n := range c.across * c.down {
			d.blocks = append(d.blocks, unitBlock{i, n % c.across, n / c.across, c.across, c.down, dc, ac, &t.quant[c.quant]})
		}
	}
	return d, nil
}

// decodeUnits fills the canvases, and returns the number of units for which the scan had no bits.
func (d *decoder) decodeUnits() (lost int) {
	var inRow, covering []*canvas
	var end uint
	size, left, intervals := d.whole.units.Size(), 0, 0
	for y := range size.Y {
		inRow = slices.DeleteFunc(append(inRow[:0], d.parts...), func(c *canvas) bool { return y < c.units.Min.Y || y >= c.units.Max.Y })
		for x := range size.X {
			if left == 0 { // with no restart interval, it goes negative and this happens once
				end, left = d.startInterval(intervals), d.interval
				intervals++
			}
			left--
			covering = covering[:0]
			if d.whole.planes[0].side == 8 {
				covering = append(covering, d.whole)
			}
			for _, c := range inRow {
				if x >= c.units.Min.X && x < c.units.Max.X {
					covering = append(covering, c)
				}
			}
			blank := d.bits.at > end || end == 0
			if blank {
				lost++
			}
			d.decodeUnit(image.Pt(x, y), covering, blank)
		}
	}
	return lost
}

// startInterval unstuffs the n-th restart interval, and returns its length in bits.
// An interval whose marker was lost is empty, which puts the later ones back in their places.
func (d *decoder) startInterval(n int) uint {
	data := d.bits.data[:0]
	if n > 0 && len(d.coded) > 1 && int(d.coded[1]&7) == (n-1)&7 {
		d.coded = d.coded[2:]
	}
	for {
		plain := bytes.IndexByte(d.coded, 0xff)
		if plain < 0 || plain+1 == len(d.coded) {
			data, d.coded = append(data, d.coded...), nil
			break
		}
		data, d.coded = append(data, d.coded[:plain]...), d.coded[plain:]
		if isRestart(d.coded[1]) {
			break
		}
		if d.coded[1] == 0 {
			data, d.coded = append(data, 0xff), d.coded[1:]
		}
		d.coded = d.coded[1:]
	}
	d.bits, d.predictors = bitReader{data: append(data, make([]byte, longestUnit)...)}, [3]int32{}
	return 8 * uint(len(data))
}

// decodeUnit does the least that the whole image's size, and the full-size canvases that cover the unit, need.
func (d *decoder) decodeUnit(unit image.Point, covering []*canvas, blank bool) {
	for i := range d.blocks {
		b := &d.blocks[i]
		side := d.whole.planes[b.component].side
		var mean int32
		if !blank {
			d.predictors[b.component] += d.bits.difference(b.dc)
			mean = d.predictors[b.component] * b.quant[0]
		}
		pix, stride := d.whole.at(unit, b)
		pix[0] = level((mean + 4) >> 3)
		if side == 1 && len(covering) == 0 {
			if !blank {
				d.bits.skipDetail(b.ac)
			}
			continue
		}
		values := block{mean}
		if !blank {
			d.bits.readDetail(b.ac, b.quant, &values)
		}
		if side == 2 || side == 4 {
			values.storeReduced(pix, stride, side)
		}
		if len(covering) > 0 {
			values.inverse()
		}
		for _, c := range covering {
			values.store(c.at(unit, b))
		}
	}
}
