package jpegfile

import (
	"image"
	"slices"
)

// blockHead is what has been read of the start of a block.
type blockHead struct {
	// at is the next bit, and passed the number of AC coefficients so far.
	at, passed uint32
	// values is in zigzag order. Its last takes any that are not needed.
	values [coarseCoefficients + 1]int32
}

// readCoarsely paints successive units of a row, at one or two samples a block, from the first codes at each mark.
// Each loop does one thing to many blocks, so that no step waits for the one before.
func (d *sequentialDecoder) readCoarsely(first image.Point, marks []uint32) {
	data, step := d.tracer.data, len(d.blocks)
	means := slices.Grow(d.means[:0], len(marks))[:len(marks)]
	d.means = means
	for i := range d.blocks {
		readDifferences(means[i:], data, marks[i:], step, d.blocks[i].dc)
	}
	for i := 0; i < step; {
		b := &d.blocks[i]
		d.predictors[b.component] = accumulate(means[i:], b.across*b.down, step, d.predictors[b.component])
		i += b.across * b.down
	}
	for i := range d.blocks {
		b := &d.blocks[i]
		pix, stride := d.whole.at(first, b)
		if d.whole.planes[b.component].side == 1 {
			paintMeans(pix, b.across, means[i:], step, b.quant[0])
			continue
		}
		heads := slices.Grow(d.heads[:0], len(marks)/step)[:len(marks)/step]
		d.heads = heads
		for k := range heads {
			at := bitOf(marks[k*step+i])
			heads[k] = blockHead{at: uint32(at) + uint32(b.dc.decode(data.window(at)).bits)}
		}
		// A branch on how many codes each block has here would mostly be mispredicted.
		for range coarseCoefficients - 1 {
			readCodes(heads, data, b.ac)
		}
		for k := range heads {
			v, q := &heads[k].values, b.quant
			paintQuarters(pix[2*k*b.across:], stride, means[k*step+i]*q[0], v[1]*q[1], v[2]*q[2], v[4]*q[4])
		}
	}
}

// readDifferences reads the first value at every step-th mark.
func readDifferences(out []int32, data *tracedData, marks []uint32, step int, dc *huffman) {
	out = out[:len(marks)]
	for k := uint(0); k < uint(len(marks)); k += uint(step) {
		w := data.window(bitOf(marks[k]))
		out[k] = dc.decode(w).value(w)
	}
}

// accumulate turns the first count of every step differences into running sums, and returns the last.
func accumulate(values []int32, count, step int, sum int32) int32 {
	for k := 0; k < len(values); k += step {
		own := values[k : k+count]
		for i, difference := range own {
			sum += difference
			own[i] = sum
		}
	}
	return sum
}

func paintMeans(pix []uint8, across int, means []int32, step int, quant int32) {
	for k, x := uint(0), 0; k < uint(len(means)); k, x = k+uint(step), x+across {
		pix[x] = meanLevel(means[k] * quant)
	}
}

// readCodes reads one more code of each block.
func readCodes(heads []blockHead, data *tracedData, ac *huffman) {
	for i := range heads {
		head := &heads[i]
		w := data.window(uint(head.at))
		c := ac.decode(w)
		head.at += uint32(c.bits)
		head.passed += uint32(c.advance)
		head.values[min(head.passed, coarseCoefficients)] = c.value(w)
	}
}
