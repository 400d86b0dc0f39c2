package jpegfile

import (
	"image"
	"slices"
)

// readCoarsely paints successive units of a row, at one or two samples a block, from the first codes at each mark.
// Its loops are short and do one thing each, so that the compiler keeps them in registers.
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
		for k, x := i, 0; k < len(marks); k, x = k+step, x+2*b.across {
			across, down, diagonal := b.readSlopes(data, bitOf(marks[k]))
			paintQuarters(pix[x:], stride, means[k]*b.quant[0], across, down, diagonal)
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

// readSlopes returns the AC coefficients that paintQuarters needs, of the block that starts at a bit.
// It always reads as many codes, since a branch on their number would mostly be mispredicted.
func (b *unitBlock) readSlopes(data *tracedData, at uint) (across, down, diagonal int32) {
	var values [coarseCoefficients + 1]int32
	at += uint(b.dc.decode(data.window(at)).bits)
	k := uint(0)
	for range (coarseCoefficients - 1) / 2 {
		// A window holds two codes with their values, unless those are too long for 8-bit samples.
		w := data.window(at)
		first := b.ac.decode(w)
		k += uint(first.advance)
		values[min(k, coarseCoefficients)], w = first.read(w)
		second := b.ac.decode(w)
		k += uint(second.advance)
		values[min(k, coarseCoefficients)] = second.value(w)
		at += uint(first.bits + second.bits)
	}
	return values[1] * b.quant[1], values[2] * b.quant[2], values[4] * b.quant[4]
}
