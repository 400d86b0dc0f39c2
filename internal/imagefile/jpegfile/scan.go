package jpegfile

import "bytes"

// longestUnit is the most bytes that reading one unit can touch: six blocks of 31-bit codes, and a window.
const longestUnit = 6*64*4 + 8

// scanReader takes a scan's bits, one restart interval at a time.
type scanReader struct {
	coded []byte
	// interval is the number of units between restart markers, or 0 if there are none.
	interval int
	// started counts the intervals, and left the units to the end of this one.
	started, left int

	bits bitReader
	// end is the interval's length in bits.
	end        uint
	predictors [3]int32
}

func newScanReader(coded []byte, interval int) scanReader {
	return scanReader{coded: coded, interval: interval, bits: bitReader{data: make([]byte, 0, len(coded)+longestUnit)}}
}

// startUnit comes before each unit is read, and reports whether it is the first of an interval.
func (r *scanReader) startUnit() bool {
	// With no restart interval, left goes negative and this holds once.
	first := r.left == 0
	if first {
		r.startInterval()
	}
	r.left--
	return first
}

// exhausted says that the interval has no bits for this unit.
func (r *scanReader) exhausted() bool { return r.bits.at > r.end || r.end == 0 }

// startInterval unstuffs the next interval. One whose marker was lost is empty, which puts the later ones back in their places.
func (r *scanReader) startInterval() {
	if r.started > 0 && len(r.coded) > 1 && int(r.coded[1]&7) == (r.started-1)&7 {
		r.coded = r.coded[2:]
	}
	data := r.bits.data[:0]
	for {
		plain := bytes.IndexByte(r.coded, 0xff)
		if plain < 0 || plain+1 == len(r.coded) {
			data = append(data, r.coded...)
			r.coded = nil
			break
		}
		data = append(data, r.coded[:plain]...)
		r.coded = r.coded[plain:]
		if isRestart(r.coded[1]) {
			break
		}
		if r.coded[1] == 0 {
			data = append(data, 0xff)
			r.coded = r.coded[1:]
		}
		r.coded = r.coded[1:]
	}
	r.bits = bitReader{data: append(data, make([]byte, longestUnit)...)}
	r.end = 8 * uint(len(data))
	r.predictors = [3]int32{}
	r.left = r.interval
	r.started++
}
