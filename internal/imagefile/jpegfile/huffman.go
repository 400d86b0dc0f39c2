package jpegfile

import "encoding/binary"

// lookahead is the number of bits that one look-up decodes. Longer codes are rare.
const lookahead = 11

// code is what one Huffman code stands for. Its zero value means a code longer than lookahead.
type code struct {
	// bits is the length of the code and of the value after it, which has size bits.
	bits, size uint8
	// advance is the number of coefficients that it covers; at the end of a block, all that are left.
	advance uint8
	// run is the number of zeros before the value.
	run uint8
}

type huffman struct {
	short [1 << lookahead]code
	// limit is one more than the last code of each length, and offset turns a code into a place in symbols.
	limit, offset [17]int32
	symbols       []uint8
}

// newHuffman reads a table as in annex C, and says how many bytes it took. It returns nil for a damaged one.
func newHuffman(data []byte) (h *huffman, used int) {
	if len(data) < 16 {
		return nil, 0
	}
	h = &huffman{symbols: data[16:]}
	next, count := int32(0), int32(0)
	for length := 1; length <= 16; length++ {
		n := int32(data[length-1])
		if next+n > 1<<length || int(count+n) > len(h.symbols) {
			return nil, 0
		}
		h.limit[length], h.offset[length] = next+n, count-next
		if spare := lookahead - length; spare >= 0 {
			for i := next << spare; i < (next+n)<<spare; i++ {
				h.short[i] = newCode(length, h.symbols[i>>spare+count-next])
			}
		}
		next, count = (next+n)<<1, count+n
	}
	return h, 16 + int(count)
}

func newCode(length int, symbol uint8) code {
	run, size := symbol>>4, symbol&15
	c := code{bits: uint8(length) + size, size: size, advance: run + 1, run: run}
	if size == 0 && run != 15 {
		c.advance = 64
	}
	return c
}

// long decodes a code past lookahead from the top of window. As in libjpeg, bits that are no code end the block.
func (h *huffman) long(window uint64) code {
	for length := lookahead + 1; length <= 16; length++ {
		if c := int32(window >> (64 - length)); c < h.limit[length] {
			return newCode(length, h.symbols[c+h.offset[length]])
		}
	}
	return newCode(16, 0)
}

func (h *huffman) decode(window uint64) code {
	if c := h.short[window>>(64-lookahead)]; c.bits != 0 {
		return c
	}
	return h.long(window)
}

// value returns the signed number that follows the code at the top of window (figure F.12).
func (c code) value(window uint64) int32 {
	mask := int32(1)<<(c.size&15) - 1
	v := int32(window>>((64-c.bits)&63)) & mask
	return v - mask&((v-mask>>1-1)>>31)
}

// bitReader reads one restart interval, unstuffed and followed by enough zeros for a whole unit.
type bitReader struct {
	data []byte
	at   uint
}

// window returns at least the next 57 bits, at the top.
func window(data []byte, at uint) uint64 { return binary.BigEndian.Uint64(data[at>>3:]) << (at & 7) }

// take reads a number of so many bits.
func (r *bitReader) take(count uint8) int32 {
	value := window(r.data, r.at) >> (64 - count)
	r.at += uint(count)
	return int32(value)
}

func (r *bitReader) difference(h *huffman) int32 {
	w := window(r.data, r.at)
	c := h.decode(w)
	r.at += uint(c.bits)
	return c.value(w)
}

// readDetail dequantises a block's AC coefficients into a zeroed block.
func (r *bitReader) readDetail(h *huffman, quant *[64]int32, b *block) {
	data, at := r.data, r.at
	for k := uint8(1); k < 64; {
		w := window(data, at)
		c := h.decode(w)
		at += uint(c.bits)
		if k += c.advance; c.size != 0 {
			b[zigzag[(k-1)&127]&63] = c.value(w) * quant[(k-1)&63]
		}
	}
	r.at = at
}
