package jpegfile

import (
	"errors"
	"image"
)

// maxScans is far above what encoders write. Each scan costs a pass over the image, however short it is.
const maxScans = 256

// coefficients are those of one component's blocks, quantised and in zigzag order.
type coefficients struct {
	blocks [][64]int16
	stride int
}

func (c *coefficients) at(unit image.Point, b *unitBlock) *[64]int16 {
	return &c.blocks[(unit.Y*b.down+b.y)*c.stride+unit.X*b.across+b.x]
}

// progressiveScan adds a band of frequencies, or one more bit of them, to the coefficients (annex G).
type progressiveScan struct {
	scanReader
	blocks []unitBlock
	// units is how many there are across and down. In a scan of one component, a unit is one block.
	units       image.Point
	first, last int
	shift       uint8
	refines     bool
	// emptyRun counts the blocks to come that have no new coefficient.
	emptyRun int
}

// readProgressive runs every scan, and leaves t with the file's last tables.
func (f *File) readProgressive(t *tables, units image.Point) ([]coefficients, error) {
	if f.scans > maxScans {
		return nil, errors.New("it has too many scans")
	}
	all := make([]coefficients, len(f.components))
	for i, c := range f.components {
		all[i].stride = units.X * c.across
		all[i].blocks = make([][64]int16, all[i].stride*units.Y*c.down)
	}
	for _, s := range f.segments {
		if err := t.read(s); err != nil {
			return nil, err
		}
		if s.marker != startOfScan {
			continue
		}
		scan, err := f.newProgressiveScan(s, t, units)
		if err != nil {
			return nil, err
		}
		scan.run(all)
	}
	return all, nil
}

func (f *File) newProgressiveScan(s segment, t *tables, units image.Point) (*progressiveScan, error) {
	header := s.body
	if len(header) < 6 || len(header) != 4+2*int(header[0]) || int(header[0]) > len(f.components) {
		return nil, errDamaged
	}
	selectors, band := header[1:len(header)-3], header[len(header)-3:]
	scan := &progressiveScan{
		scanReader: newScanReader(s.coded, t.interval), units: units,
		first: int(band[0]), last: int(band[1]), shift: band[2] & 15, refines: band[2]>>4 != 0,
	}
	alone := len(selectors) == 2
	if scan.first > scan.last || scan.last > 63 || (scan.first > 0 && !alone) {
		return nil, errDamaged
	}
	named := -1
	for ; len(selectors) > 0; selectors = selectors[2:] {
		i := f.componentAfter(named, selectors[0])
		if i < 0 {
			return nil, errDamaged
		}
		named = i
		blocks := f.unitBlocks(i, t, selectors[1])
		if (scan.first > 0 && blocks[0].ac == nil) || (scan.first == 0 && !scan.refines && blocks[0].dc == nil) {
			return nil, errDamaged
		}
		scan.blocks = append(scan.blocks, blocks...)
	}
	if alone {
		luma, own := f.lumaBlocks(), &scan.blocks[0]
		scan.units = image.Pt(ceilDiv(f.Width*own.across, 8*luma.X), ceilDiv(f.Height*own.down, 8*luma.Y))
		own.across = 1
		own.down = 1
		scan.blocks = scan.blocks[:1]
	}
	return scan, nil
}

// componentAfter returns the place of a component that follows another in the frame, as a scan's must, or -1.
func (f *File) componentAfter(previous int, id byte) int {
	for i := previous + 1; i < len(f.components); i++ {
		if f.components[i].id == id {
			return i
		}
	}
	return -1
}

func (s *progressiveScan) run(all []coefficients) {
	for y := range s.units.Y {
		for x := range s.units.X {
			if s.startUnit() {
				s.emptyRun = 0
			}
			if s.exhausted() {
				continue
			}
			for i := range s.blocks {
				b := &s.blocks[i]
				s.readBlock(b, all[b.component].at(image.Pt(x, y), b))
			}
		}
	}
}

func (s *progressiveScan) readBlock(b *unitBlock, values *[64]int16) {
	switch {
	case s.first == 0 && s.refines:
		values[0] |= int16(s.bits.take(1) << s.shift)
	case s.first == 0:
		s.predictors[b.component] += s.bits.difference(b.dc)
		values[0] = int16(s.predictors[b.component] << s.shift)
	case s.refines:
		s.refineBand(b.ac, values)
	case s.emptyRun > 0:
		s.emptyRun--
	default:
		s.readBand(b.ac, values)
	}
}

// nextCoefficient reads a run of zeros and the value after it. At the end of a band, it sets emptyRun, which includes this block.
func (s *progressiveScan) nextCoefficient(h *huffman) (zeros int, value int16) {
	w := window(s.bits.data, s.bits.at)
	c := h.decode(w)
	s.bits.at += uint(c.bits)
	if c.size == 0 && c.run != 15 {
		s.emptyRun = 1<<c.run + int(s.bits.take(c.run))
	}
	return int(c.run), int16(c.value(w) << s.shift)
}

func (s *progressiveScan) readBand(h *huffman, values *[64]int16) {
	for k := s.first; k <= s.last; k++ {
		zeros, value := s.nextCoefficient(h)
		if s.emptyRun > 0 {
			s.emptyRun--
			return
		}
		k += zeros
		if value != 0 && k <= s.last {
			values[k] = value
		}
	}
}

func (s *progressiveScan) refineBand(h *huffman, values *[64]int16) {
	k := s.first
	for ; k <= s.last && s.emptyRun == 0; k++ {
		zeros, value := s.nextCoefficient(h)
		if s.emptyRun > 0 {
			break
		}
		k = s.refineKnown(values, k, zeros)
		if value != 0 && k <= s.last {
			values[k] = value
		}
	}
	if s.emptyRun > 0 {
		s.refineKnown(values, k, len(values))
		s.emptyRun--
	}
}

// refineKnown adds a bit to each coefficient from k on that is not zero, and stops at the first zero after so many.
func (s *progressiveScan) refineKnown(values *[64]int16, k, zeros int) int {
	bit := int16(1) << s.shift
	for ; k <= s.last; k++ {
		switch {
		case values[k] == 0 && zeros == 0:
			return k
		case values[k] == 0:
			zeros--
		case s.bits.take(1) == 0:
		case values[k] > 0:
			values[k] += bit
		default:
			values[k] -= bit
		}
	}
	return k
}
