package tifffile

import (
	"cmp"
	"encoding/binary"
	"io"

	"labeler/internal/imagefile/bands"
)

// blockShape is that of a strip or a tile.
type blockShape struct {
	width, height int
	// samples is 1 if each has a plane of its own.
	samples, bits int
}

func (s blockShape) rowBytes() int { return ceilDiv(s.width*s.samples*s.bits, 8) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// maxTileSide bounds a tile that is larger than its image.
const maxTileSide = 4096

func (p *page) tiled() bool { return p.field(tagTileWidth).len() > 0 }

func (p *page) blockShape() (blockShape, error) {
	s := blockShape{width: p.size.X, samples: p.samples, bits: p.layout.Type.Bits}
	s.height = min(cmp.Or(p.integer(tagRowsPerStrip, 0), p.size.Y), p.size.Y)
	if p.integer(tagPlanar, 1) == 2 {
		s.samples = 1
	}
	if !p.tiled() {
		return s, nil
	}
	s.width, s.height = p.integer(tagTileWidth, 0), p.integer(tagTileHeight, 0)
	fits := func(side, length int) bool { return side > 0 && side <= max(length+15, maxTileSide) }
	if !fits(s.width, p.size.X) || !fits(s.height, p.size.Y) || s.width%8 != 0 {
		return s, errDamaged
	}
	return s, nil
}

// blockList gives the offset and the length of each strip or tile.
func (p *page) blockList() (offsets, lengths field) {
	if p.tiled() {
		return p.field(tagTileOffsets), p.field(tagTileLengths)
	}
	return p.field(tagStripOffsets), p.field(tagStripLengths)
}

// block returns the stored bytes of a strip or tile.
func (p *page) block(offsets, lengths field, n int) ([]byte, error) {
	if n >= offsets.len() || n >= lengths.len() {
		return nil, errDamaged
	}
	stored := p.Slice(offsets.at(n)+p.shift, lengths.at(n))
	if stored == nil {
		return nil, io.ErrUnexpectedEOF
	}
	return stored, nil
}

// checkEnd notices a file that stops before the page's last block.
func (p *page) checkEnd() error {
	offsets, lengths := p.blockList()
	last := offsets.len() - 1
	if last < 0 || last >= lengths.len() {
		return errDamaged
	}
	if !p.holds(offsets.at(last)+p.shift, lengths.at(last)) {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// readBands returns a band for each sample of a pixel.
func (p *page) readBands() ([]bands.Band, error) {
	shape, err := p.blockShape()
	if err != nil {
		return nil, err
	}
	order := p.order
	if p.integer(tagPredictor, noPredictor) == floatPredictor {
		order = binary.BigEndian
	}
	stride := ceilDiv(p.size.X*shape.samples*shape.bits, 8)
	var all []bands.Band
	for plane := range p.samples / shape.samples {
		data, err := p.readPlane(shape, plane, stride)
		if err != nil {
			return nil, err
		}
		for sample := range shape.samples {
			all = append(all, bands.Band{Data: data, Type: p.layout.Type, Order: order, Stride: stride, First: sample, Step: shape.samples})
		}
	}
	return all, nil
}

func (p *page) readPlane(shape blockShape, plane, stride int) ([]byte, error) {
	offsets, lengths := p.blockList()
	across, down := ceilDiv(p.size.X, shape.width), ceilDiv(p.size.Y, shape.height)
	if (plane+1)*across*down > offsets.len() {
		return nil, errDamaged
	}
	data := make([]byte, stride*p.size.Y)
	block := make([]byte, shape.rowBytes()*shape.height)
	decompress, predictor := p.decompressor(shape), p.integer(tagPredictor, noPredictor)
	for n := range across * down {
		stored, err := p.block(offsets, lengths, plane*across*down+n)
		if err != nil {
			return nil, err
		}
		if len(stored) == 0 {
			continue // a sparse file leaves out blocks of zeros
		}
		top, left := n/across*shape.height, n%across*shape.rowBytes()
		rows := min(shape.height, p.size.Y-top)
		if err := decompress(block[:rows*shape.rowBytes()], stored); err != nil {
			return nil, err
		}
		for y := range rows {
			row := block[y*shape.rowBytes():][:shape.rowBytes()]
			if err := undoPredictor(predictor, row, shape, p.order); err != nil {
				return nil, err
			}
			copy(data[(top+y)*stride:][left:stride], row)
		}
	}
	return data, nil
}
