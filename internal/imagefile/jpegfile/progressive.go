package jpegfile

import (
	"errors"
	"image"
	"math/bits"
)

// maxScans is far above what encoders write. Each scan costs a pass over the image, however short it is.
const maxScans = 256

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
func (f *File) readProgressive(all []coefficients, t *tables, units image.Point) error {
	if f.scans > maxScans {
		return errors.New("it has too many scans")
	}
	for _, s := range f.segments {
		if err := t.read(s); err != nil {
			return err
		}
		if s.marker != startOfScan {
			continue
		}
		scan, err := f.newProgressiveScan(s, t, units)
		if err != nil {
			return err
		}
		if scan.first == 0 || !all[scan.blocks[0].component].meansAlone() {
			scan.scanReader = newScanReader(s.coded, t.interval, scan.units.X*scan.units.Y)
			scan.run(all)
			scan.close()
		}
	}
	return nil
}

func (f *File) newProgressiveScan(s segment, t *tables, units image.Point) (*progressiveScan, error) {
	header := s.body
	if len(header) < 6 || len(header) != 4+2*int(header[0]) || int(header[0]) > len(f.components) {
		return nil, errDamaged
	}
	selectors, band := header[1:len(header)-3], header[len(header)-3:]
	scan := &progressiveScan{
		units: units, first: int(band[0]), last: int(band[1]), shift: band[2] & 15, refines: band[2]>>4 != 0,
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
				c := &all[b.component]
				stored := c.at(image.Pt(x, y), b)
				s.readBlock(b, &stored.known, c.valuesOf(stored))
			}
		}
	}
}

func (s *progressiveScan) readBlock(b *unitBlock, known *uint64, values []int16) {
	switch {
	case s.first == 0 && s.refines:
		values[0] |= int16(s.bits.take(1) << s.shift)
	case s.first == 0:
		s.predictors[b.component] += s.bits.difference(b.dc)
		values[0] = int16(s.predictors[b.component] << s.shift)
	case s.refines:
		*known = s.refineBand(b.ac, *known, values)
	case s.emptyRun > 0:
		s.emptyRun--
	default:
		*known |= s.readBand(b.ac, values)
	}
}

// blocksEnded reads how many blocks a code ends, this one included.
func (s *progressiveScan) blocksEnded(c code) int {
	count := c.advance - endsBand
	return 1<<count + int(s.bits.take(count))
}

// readBand returns a bit for each coefficient that it found.
func (s *progressiveScan) readBand(h *huffman, values []int16) (found uint64) {
	data, at := s.bits.data, s.bits.at
	for k := s.first; k <= s.last; k++ {
		w := window(data, at)
		c := h.decode(w)
		at += uint(c.bits)
		if c.advance >= endsBand {
			s.bits.at = at
			s.emptyRun = s.blocksEnded(c) - 1
			return found
		}
		if k += int(c.advance) - 1; c.mask != 0 && k <= s.last {
			found |= 1 << (k & 63)
			if k < len(values) {
				values[k] = int16(c.value(w) << s.shift)
			}
		}
	}
	s.bits.at = at
	return found
}

// refineBand reads the coefficients that are no longer zero. After each comes a bit for each known one that it passed.
func (s *progressiveScan) refineBand(h *huffman, known uint64, values []int16) uint64 {
	// ahead has a bit for each place in the band that is still to be passed.
	ahead := ^uint64(0) >> (63 - s.last) >> s.first << s.first
	kept := uint64(1)<<len(values) - 1
	data, at := s.bits.data, s.bits.at
	for ahead != 0 && s.emptyRun == 0 {
		w := window(data, at)
		c := h.decode(w)
		at += uint(c.bits)
		if c.advance >= endsBand {
			s.bits.at = at
			s.emptyRun = s.blocksEnded(c)
			at = s.bits.at
			break
		}
		place := lowestBitAfter(ahead&^known, uint64(c.advance-1))
		passed := known & ahead & (place - 1)
		if (passed|place)&kept != 0 {
			s.refineKept(values, passed, at)
			if k := bits.TrailingZeros64(place); k < len(values) {
				values[k] = int16(c.value(w) << s.shift)
			}
		}
		at += uint(bits.OnesCount64(passed))
		ahead &^= place | (place - 1)
		if c.mask != 0 {
			known |= place
		}
	}
	if s.emptyRun > 0 {
		s.refineKept(values, known&ahead, at)
		at += uint(bits.OnesCount64(known & ahead))
		s.emptyRun--
	}
	s.bits.at = at
	return known
}

// lowestBitAfter passes over some of the set bits. Most counts are small, and take no branch.
func lowestBitAfter(set, count uint64) uint64 {
	set &= set - (count+15)/16
	set &= set - (count+14)/16
	set &= set - (count+13)/16
	for ; count > 3; count-- {
		set &= set - 1
	}
	return set & -set
}

// refineKept adds a bit, from those at a place in the scan, to each of some coefficients that is kept.
func (s *progressiveScan) refineKept(values []int16, places uint64, at uint) {
	for ; bits.TrailingZeros64(places) < len(values); places &= places - 1 {
		value := &values[bits.TrailingZeros64(places)]
		*value += int16(window(s.bits.data, at)>>63) << s.shift * (*value>>15 | 1)
		at++
	}
}
