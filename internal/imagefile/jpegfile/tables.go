package jpegfile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"
	"sync"
)

// tables is what the segments before a scan define.
type tables struct {
	// quant is in zigzag order. huffman has the DC tables and then the AC tables.
	quant   [4][64]int32
	huffman [2][4]*huffman
	// interval is the number of units between restart markers, or 0.
	interval int
}

func (t *tables) read(s segment) error {
	switch b := s.body; s.marker {
	case quantTables:
		for len(b) > 0 {
			size, table := 1+int(b[0]>>4&1), &t.quant[b[0]&3]
			if len(b) < 1+64*size {
				return errDamaged
			}
			for k := range table {
				if table[k] = int32(b[1+k*size]); size == 2 {
					table[k] = int32(binary.BigEndian.Uint16(b[1+2*k:]))
				}
			}
			b = b[1+64*size:]
		}
	case huffmanTables:
		for len(b) > 0 {
			h, used := newHuffman(b[1:])
			if h == nil {
				return errDamaged
			}
			t.huffman[b[0]>>4&1][b[0]&3], b = h, b[1+used:]
		}
	case restartInterval:
		if len(b) != 2 {
			return errDamaged
		}
		t.interval = int(binary.BigEndian.Uint16(b))
	}
	return nil
}

// typicalTables has the Huffman tables of annex K, which frames cut from Motion JPEG leave out.
// image/jpeg writes those very tables, so they are read from a file of its making, which cannot fail.
var typicalTables = sync.OnceValue(func() (t tables) {
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil)
	f, _ := Parse(encoded.Bytes())
	_ = t.read(f.segments[slices.IndexFunc(f.segments, func(s segment) bool { return s.marker == huffmanTables })])
	return t
})

// zigzag gives the place in a block of each coefficient, with spares for a damaged run that overshoots.
var zigzag = func() (order [128]uint8) {
	k := 0
	for diagonal := range 15 {
		for i := max(0, diagonal-7); i <= min(diagonal, 7); i++ {
			row := i
			if diagonal%2 == 0 {
				row = diagonal - i
			}
			order[k] = uint8(8*row + diagonal - row)
			k++
		}
	}
	for ; k < len(order); k++ {
		order[k] = 63
	}
	return order
}()
