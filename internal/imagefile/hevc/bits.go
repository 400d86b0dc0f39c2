package hevc

import (
	"bytes"
	"errors"
	"io"
)

var errDamaged = errors.New("its HEVC data is not valid")

// unescape appends a NAL unit's payload to out, without the bytes that keep it from looking like a start code (7.4.2).
func unescape(out, payload []byte) []byte {
	for {
		before, after, found := bytes.Cut(payload, []byte{0, 0, 3})
		out = append(out, before...)
		if !found {
			return out
		}
		out = append(out, 0, 0)
		payload = after
	}
}

// bitReader reads headers. After a fault it keeps the error, and gives only values that are in range.
type bitReader struct {
	data     []byte
	position int
	err      error
}

func (r *bitReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *bitReader) bits(count int) (n int) {
	if r.position+count > 8*len(r.data) {
		r.fail(io.ErrUnexpectedEOF)
		return 0
	}
	for range count {
		n = n<<1 | int(r.data[r.position>>3]>>(7-r.position&7)&1)
		r.position++
	}
	return n
}

func (r *bitReader) skip(count int) { r.position += count }

func (r *bitReader) flag() bool { return r.bits(1) == 1 }

// golomb reads an Exp-Golomb code (9.2).
func (r *bitReader) golomb() int {
	for zeros := range 33 {
		if r.flag() {
			return 1<<zeros - 1 + r.bits(zeros)
		}
	}
	r.fail(errDamaged)
	return 0
}

func (r *bitReader) skipGolombs(count int) {
	for range count {
		r.golomb()
	}
}

func (r *bitReader) upTo(most int) int { return r.within(r.golomb(), 0, most) }

func (r *bitReader) signed(least, most int) int {
	code := r.golomb()
	if code%2 == 0 {
		return r.within(-code/2, least, most)
	}
	return r.within((code+1)/2, least, most)
}

func (r *bitReader) within(n, least, most int) int {
	if n < least || n > most {
		r.fail(errDamaged)
		return least
	}
	return n
}

// nextByte is the index of the first byte of which nothing has been read.
func (r *bitReader) nextByte() int { return min((r.position+7)/8, len(r.data)) }

func clamp(n, least, most int) int { return min(max(n, least), most) }

func abs(n int) int { return max(n, -n) }
