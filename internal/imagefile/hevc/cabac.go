package hevc

import (
	"encoding/binary"
	"math/bits"
)

// cabac is the arithmetic decoder (9.3.4.3).
type cabac struct {
	// span is the standard's ivlCurrRange. value is its ivlOffset, followed by spare bits that have been read ahead.
	span, value, spare uint64
	data               []byte
	// next is the index of the next byte to read. Past the end, zeros are read.
	next int
	// invalid is set when a value is out of its range.
	invalid  bool
	contexts contexts
}

// leastSpare is how many bits are always at hand.
const leastSpare = 16

func (c *cabac) start(data []byte) {
	c.data = data
	c.next = 0
	c.span = 510
	c.value = 0
	c.spare = 0
	c.refill()
	c.spare -= 9
	c.invalid = c.invalid || c.value>>c.spare >= c.span
}

func (c *cabac) refill() {
	var word [4]byte
	if c.next+4 <= len(c.data) {
		word = [4]byte(c.data[c.next:])
	} else if c.next < len(c.data) {
		copy(word[:], c.data[c.next:])
	}
	c.value = c.value<<32 | uint64(binary.BigEndian.Uint32(word[:]))
	c.spare += 32
	c.next += 4
}

// used counts the bytes of which anything has been decoded.
func (c *cabac) used() int { return c.next - int(c.spare/8) }

// rest returns what follows a terminating bit.
func (c *cabac) rest() []byte { return c.data[min(c.used(), len(c.data)):] }

func (c *cabac) failed() bool { return c.invalid || c.used() > len(c.data) }

// nextPart moves on to the next tile or row.
func (c *cabac) nextPart() bool {
	ended := c.terminates()
	c.start(c.rest())
	return ended
}

// bit decodes one with a context. It has no branch on the result, which cannot be foreseen.
func (c *cabac) bit(context int) int {
	state := c.contexts[uint8(context)]
	unlikely := uint64(unlikelySpans[state>>1&63][c.span>>6&3])
	span := c.span - unlikely
	scaled := span << (c.spare & 63)
	// missed has all bits set if the less likely value came.
	missed := uint64(int64(scaled-c.value-1) >> 63)
	c.value -= scaled & missed
	span ^= (span ^ unlikely) & missed
	state ^= uint8(missed)
	c.contexts[uint8(context)] = nextStates[state]
	shift := uint64(doublings[span&511])
	c.span = span << (shift & 63)
	if c.spare -= shift; c.spare < leastSpare {
		c.refill()
	}
	return int(state & 1)
}

func (c *cabac) flag(context int) bool { return c.bit(context) == 1 }

// peek returns the next 16 bits that are coded without a context. They are the quotient of a long division.
func (c *cabac) peek() uint16 { return uint16(c.value >> ((c.spare - leastSpare) & 63) / c.span) }

// take uses up the first count of the bits that peek gave, and returns them.
func (c *cabac) take(peeked uint16, count int) int {
	taken := uint64(peeked) >> ((leastSpare - count) & 63)
	c.spare -= uint64(count)
	c.value -= taken * c.span << (c.spare & 63)
	if c.spare < leastSpare {
		c.refill()
	}
	return int(taken)
}

// plain decodes up to 16 bits that have no context.
func (c *cabac) plain(count int) int { return c.take(c.peek(), count) }

// unary counts plain ones up to a zero, or up to most.
func (c *cabac) unary(most int) (ones int) {
	for ones < most && c.plain(1) == 1 {
		ones++
	}
	return ones
}

// golomb decodes a plain Exp-Golomb code of some order (9.3.3.5).
func (c *cabac) golomb(order int) int {
	ones := c.unary(leastSpare)
	if ones+order >= leastSpare {
		c.invalid = true
		return 0
	}
	return (1<<ones-1)<<order + c.plain(ones+order)
}

// remainder decodes the part of a coefficient that its flags leave (9.3.3.11).
func (c *cabac) remainder(rice int) int {
	const longestPrefix = 4
	peeked := c.peek()
	if ones := bits.LeadingZeros16(^peeked); ones < longestPrefix {
		return ones<<rice + c.take(peeked, ones+1+rice)&(1<<rice-1)
	}
	c.take(peeked, longestPrefix)
	return longestPrefix<<rice + c.golomb(rice+1)
}

// terminates decodes the bit that ends a run of arithmetic coding.
func (c *cabac) terminates() bool {
	c.span -= 2
	if c.value >= c.span<<c.spare {
		return true
	}
	shift := uint64(doublings[c.span])
	c.span <<= shift
	if c.spare -= shift; c.spare < leastSpare {
		c.refill()
	}
	return false
}
