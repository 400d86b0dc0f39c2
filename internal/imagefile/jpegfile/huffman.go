package jpegfile

import (
	"encoding/binary"
	"math/bits"
)

// lookahead is the number of bits that one look-up decodes. Longer codes are rare.
const lookahead = 11

// code is what one Huffman code stands for. Its zero value means a code longer than lookahead.
type code struct {
	// bits is the length of the code and of the value after it.
	bits uint8
	// advance is the number of coefficients that it covers. From endsBand on, it says that no more follow.
	advance uint8
	// mask has a bit for each bit of the value.
	mask uint16
}

// endsBand is the least advance of a code that ends a block. In a progressive scan, the rest tells how many blocks.
const endsBand = 64

type huffman struct {
	short [1 << lookahead]code
	// limit is one more than the last code of each length, and offset turns a code into a place in symbols.
	limit, offset [17]int32
	symbols       []uint8
	definition    []byte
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
			for i := range n {
				c := newCode(length, h.symbols[count+i])
				for k := range int32(1) << spare {
					h.short[(next+i)<<spare+k] = c
				}
			}
		}
		next, count = (next+n)<<1, count+n
	}
	h.definition = data[:16+count]
	return h, len(h.definition)
}

func newCode(length int, symbol uint8) code {
	run, size := symbol>>4, symbol&15
	if size == 0 && run != 15 {
		return code{bits: uint8(length), advance: endsBand + run}
	}
	return code{bits: uint8(length) + size, advance: run + 1, mask: 1<<size - 1}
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

// length is that of the code without its value.
func (c code) length() uint8 { return c.bits - uint8(bits.OnesCount16(c.mask)) }

// read returns the signed number that follows the code at the top of window (figure F.12), and what comes after that.
func (c code) read(window uint64) (value int32, rest uint64) {
	rest = bits.RotateLeft64(window, int(c.bits))
	mask := int32(c.mask)
	value = int32(rest) & mask
	return value - mask&((2*value-mask)>>31), rest
}

func (c code) value(window uint64) int32 {
	value, _ := c.read(window)
	return value
}

// bitReader reads a scan, unstuffed and followed by enough zeros for a whole unit.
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
func (r *bitReader) readDetail(h *huffman, quant *[64]int32, b *[64]int32) {
	data, at := r.data, r.at
	// A code is looked up by what the last window has left, so that it need not wait for the next.
	ahead := window(data, at)
	for k := uint(1); k < 64; {
		w := window(data, at)
		c := h.short[ahead>>(64-lookahead)]
		if c.bits == 0 {
			c = h.long(w)
		}
		var value int32
		value, ahead = c.read(w)
		at += uint(c.bits)
		if k += uint(c.advance); c.mask != 0 {
			b[zigzag[(k-1)&127]&63] = value * quant[(k-1)&63]
		}
	}
	r.at = at
}
