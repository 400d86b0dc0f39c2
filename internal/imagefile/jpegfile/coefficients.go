package jpegfile

import (
	"image"
	"io"
)

// coefficients are those of one component's blocks in a progressive file, quantised and in zigzag order.
// Of each block, only as many are kept as a canvas needs.
type coefficients struct {
	blocks []storedBlock
	stride int
	values []int16
}

type storedBlock struct {
	// known has a bit for each AC coefficient that is not zero, kept or not: later scans cannot be read without it.
	known uint64
	// first and kept say where its values are.
	first, kept uint32
}

func (c *coefficients) at(unit image.Point, b *unitBlock) *storedBlock {
	return &c.blocks[(unit.Y*b.down+b.y)*c.stride+unit.X*b.across+b.x]
}

func (c *coefficients) valuesOf(b *storedBlock) []int16 { return c.values[b.first:][:b.kept] }

func (c *coefficients) meansAlone() bool { return len(c.values) == len(c.blocks) }

func (d *decoder) decodeProgressive(f *File) error {
	if !f.Ended {
		return io.ErrUnexpectedEOF
	}
	t := typicalTables()
	for i := range f.components {
		d.blocks = append(d.blocks, f.unitBlocks(i, &t, 0)...)
	}
	all := d.newCoefficients(f)
	if err := f.readProgressive(all, &t, d.whole.units.Size()); err != nil {
		return err
	}
	d.eachBlock(func(unit image.Point, b *unitBlock, covering []*canvas) {
		c := &all[b.component]
		d.values = [64]int32{}
		for k, value := range c.valuesOf(c.at(unit, b)) {
			d.values[zigzag[k]&63] = int32(value) * b.quant[k]
		}
		d.paint(unit, b, covering)
	})
	return nil
}

func (d *decoder) newCoefficients(f *File) []coefficients {
	all, counts := make([]coefficients, len(f.components)), make([]int, len(f.components))
	for i, c := range f.components {
		all[i].stride = d.whole.units.Dx() * c.across
		all[i].blocks = make([]storedBlock, all[i].stride*d.whole.units.Dy()*c.down)
	}
	d.eachBlock(func(unit image.Point, b *unitBlock, covering []*canvas) {
		kept := coefficientsNeeded[d.whole.planes[b.component].side]
		if len(covering) > 0 {
			kept = 64
		}
		*all[b.component].at(unit, b) = storedBlock{first: uint32(counts[b.component]), kept: uint32(kept)}
		counts[b.component] += kept
	})
	for i, count := range counts {
		all[i].values = make([]int16, count)
	}
	return all
}

func (d *decoder) eachBlock(visit func(unit image.Point, b *unitBlock, covering []*canvas)) {
	d.eachSpan(func(unit image.Point, count int, covering []*canvas) {
		for end := unit.X + count; unit.X < end; unit.X++ {
			for i := range d.blocks {
				visit(unit, &d.blocks[i], covering)
			}
		}
	})
}
