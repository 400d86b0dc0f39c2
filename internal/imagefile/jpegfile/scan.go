package jpegfile

import (
	"bytes"
	"slices"
	"sync"

	"labeler/internal/simd"
)

// longestUnit is the most bytes that reading one unit can touch: six blocks of 31-bit codes, and a window.
const longestUnit = 6*64*4 + 8

// scanReader takes a scan's bits, one restart interval at a time.
type scanReader struct {
	bits   bitReader
	buffer *[]byte
	// interval is the number of units between restart markers, and left the number to the end of this one.
	interval, left int
	// start and end are this interval's, in bits. Each of laterEnds ends one that is still to come.
	start, end uint
	laterEnds  []uint
	predictors [3]int32
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// newScanReader is for a scan of so many units, where an interval of 0 means no restart markers. It must be closed.
func newScanReader(coded []byte, interval, units int) scanReader {
	if interval == 0 {
		interval = max(units, 1)
	}
	r := scanReader{buffer: buffers.Get().(*[]byte), interval: interval}
	*r.buffer = slices.Grow((*r.buffer)[:0], len(coded)+longestUnit+simd.TracedBytes)
	data := *r.buffer
	for i := range ceilDiv(units, interval) {
		// An interval whose marker was lost is empty, which puts the later ones back in their places.
		if i > 0 && len(coded) > 1 && int(coded[1]&7) == (i-1)&7 {
			coded = coded[2:]
		}
		data, coded = unstuff(data, coded)
		r.laterEnds = append(r.laterEnds, 8*uint(len(data)))
	}
	data = append(data, make([]byte, longestUnit)...)
	r.bits.data = data
	return r
}

func (r *scanReader) close() { buffers.Put(r.buffer) }

// unstuff appends to data what coded holds before its first restart marker, and returns the rest.
func unstuff(data, coded []byte) (_, rest []byte) {
	for {
		plain := bytes.IndexByte(coded, 0xff)
		if plain < 0 || plain+1 == len(coded) {
			return append(data, coded...), nil
		}
		switch next := coded[plain+1]; {
		case next == 0:
			data = append(data, coded[:plain+1]...)
			coded = coded[plain+2:]
		case isRestart(next):
			return append(data, coded[:plain]...), coded[plain:]
		default:
			data = append(data, coded[:plain]...)
			coded = coded[plain+1:]
		}
	}
}

// startUnit comes before a unit is read, and reports whether it is the first of an interval.
func (r *scanReader) startUnit() bool {
	first := r.left == 0
	if first {
		r.start = r.end
		r.end = r.laterEnds[0]
		r.laterEnds = r.laterEnds[1:]
		r.bits.at = r.start
		r.predictors = [3]int32{}
		r.left = r.interval
	}
	r.left--
	return first
}

// exhausted says that the interval has no bits for this unit.
func (r *scanReader) exhausted() bool { return r.bits.at > r.end || r.start == r.end }
