package heiffile

import (
	"encoding/binary"
	"iter"
)

// reader takes big-endian numbers from the body of a box. Past its end, it gives zeros and sets short.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.rest = nil
		r.short = true
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number(size int) (n uint64) {
	for _, octet := range r.bytes(size) {
		n = n<<8 | uint64(octet)
	}
	return n
}

// full starts on a box that has a version and flags.
func full(body []byte) (r *reader, version int, flags []byte) {
	r = &reader{rest: body}
	return r, int(r.number(1)), r.bytes(3)
}

// idSize is that of an item's id, in a box whose versions from wideFrom on have long ones.
func idSize(version, wideFrom int) int {
	if version >= wideFrom {
		return 4
	}
	return 2
}

// boxes yields the type and the body of each box (ISO/IEC 14496-12), as far as they are whole.
func boxes(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := data; len(rest) >= 8; {
			size, header := uint64(binary.BigEndian.Uint32(rest)), uint64(8)
			if size == 0 {
				size = uint64(len(rest))
			} else if size == 1 && len(rest) >= 16 {
				size = binary.BigEndian.Uint64(rest[8:])
				header = 16
			}
			if size < header || size > uint64(len(rest)) || !yield(string(rest[4:8]), rest[header:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// child returns the body of the first box of a type, or nil.
func child(data []byte, wanted string) []byte {
	for kind, body := range boxes(data) {
		if kind == wanted {
			return body
		}
	}
	return nil
}
