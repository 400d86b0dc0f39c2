package jpegfile

import (
	"image"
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
	decode := d.decodeSequential
	if f.Progressive() {
		decode = d.decodeProgressive
	}
	if err := decode(f); err != nil {
		return nil, nil, err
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
	blocks []unitBlock
	whole  *canvas
	parts  []*canvas
	// values holds the coefficients of the block at hand, row by row.
	values [64]int32
}

// eachSpan visits the units in order, in spans of a row that the same parts cover.
func (d *decoder) eachSpan(visit func(first image.Point, count int, covering []*canvas)) {
	var covering []*canvas
	size := d.whole.units.Size()
	for y := range size.Y {
		for x, end := 0, 0; x < size.X; x = end {
			end = size.X
			covering = covering[:0]
			for _, part := range d.parts {
				switch units := part.units; {
				case y < units.Min.Y || y >= units.Max.Y || x >= units.Max.X:
				case x < units.Min.X:
					end = min(end, units.Min.X)
				default:
					end = min(end, units.Max.X)
					covering = append(covering, part)
				}
			}
			visit(image.Pt(x, y), end-x, covering)
		}
	}
}

// paint writes the block at hand to the whole image, and to the parts that cover it.
func (d *decoder) paint(unit image.Point, b *unitBlock, covering []*canvas) {
	d.whole.paint(unit, b, &d.values)
	for _, part := range covering {
		part.paint(unit, b, &d.values)
	}
}
