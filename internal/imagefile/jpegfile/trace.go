package jpegfile

import (
	"encoding/binary"
	"sync"

	"labeler/internal/simd"
)

const (
	// lanes is the number of pieces of a scan that are traced at once.
	lanes = 16
	// A piece is meant to have pieceBlocks, and is cut short at laneBlocks.
	// That is no power of two, or the lanes would compete for one set of the cache.
	pieceBlocks = 2048
	laneBlocks  = simd.Slots/lanes - 80
	// longestPiece, in bits, leaves the last lane room to run on.
	longestPiece = 8 * simd.TracedBytes / (lanes + 1)
	// A trace overlaps the next piece by one part in overlapEvery, which is mostly enough for that to fall into step.
	overlapEvery = 32
	// stepsAtOnce is how many steps the lanes take between looks at whether they are done.
	stepsAtOnce = 32
)

// tracer finds where the blocks of a sequential scan start. This is where a large photo's time goes.
//
// Each code can be found only after the last, which leaves most of a core idle. So several pieces of the scan
// are traced at once, each as if a unit began at its first bit. That holds after a restart marker. Elsewhere a trace
// is wrong at first, but Huffman codes soon fall into step. It is used only from where one of its units
// starts at the very bit of a true one, so the result is always exact.
type tracer struct {
	skipper
	scan *scanReader
	// unitBlocks is the number of blocks in a unit.
	unitBlocks int
	pieceBits  uint
	// data begins at the bit origin of the scan, and its pieces end at the bit traced.
	data           *tracedData
	origin, traced uint
	// traces has, for each piece that is still ahead, a mark for each block of its whole units and one for their end.
	traces [][]uint32
}

// tracedData is the part of a scan that marks refer to.
type tracedData [simd.TracedBytes + 8]byte

// window is as for a whole scan, and needs no check of bounds.
func (d *tracedData) window(at uint) uint64 {
	offset := at / 8 % simd.TracedBytes
	return binary.BigEndian.Uint64(d[offset:offset+8]) << (at % 8)
}

// bitOf returns the bit of tracedData that a mark, or the lower half of a lane, stands at.
func bitOf(mark uint32) uint { return uint(mark >> simd.PlaceBits) }

var tracers = sync.Pool{New: func() any { return new(tracer) }}

// newTracer returns one that must be closed.
func newTracer(scan *scanReader, blocks []unitBlock, units int) *tracer {
	t := tracers.Get().(*tracer)
	t.prepare(blocks)
	t.scan = scan
	t.unitBlocks = len(blocks)
	rounds := ceilDiv(units*len(blocks), lanes*pieceBlocks)
	t.pieceBits = uint(min(8*len(scan.bits.data)/(rounds*lanes)+1, longestPiece))
	t.traced = 0
	return t
}

func (t *tracer) close() {
	t.scan = nil
	t.data = nil
	tracers.Put(t)
}

// take passes over at most so many units, and returns the marks of their blocks. There are none if no trace has the next unit.
func (t *tracer) take(most int) []uint32 {
	if t.scan.bits.at >= t.scan.end {
		return nil // a trace from here is the next interval's
	}
	if t.scan.bits.at >= t.traced {
		t.traceAhead()
	}
	for at := t.scan.bits.at - t.origin; len(t.traces) > 0; {
		switch trace := t.traces[0]; {
		case len(trace) <= t.unitBlocks:
			t.traces = t.traces[1:]
		case bitOf(trace[0]) < at:
			t.traces[0] = trace[t.unitBlocks:]
		case bitOf(trace[0]) > at:
			return nil
		default:
			n := min(len(trace)-1, most*t.unitBlocks)
			t.traces[0] = trace[n:]
			t.scan.bits.at = t.origin + bitOf(trace[n])
			return trace[:n]
		}
	}
	return nil
}

// piece is a range of bits of tracedData.
type piece struct{ start, end uint }

// cutPieces returns the next pieces. None crosses the end of a restart interval.
func (t *tracer) cutPieces(pieces []piece) []piece {
	t.origin = t.scan.bits.at &^ 7
	t.traced = t.scan.bits.at
	end, later := t.scan.end, t.scan.laterEnds
	for len(pieces) < lanes {
		switch start := t.traced; {
		case start < end:
			// What is left of an interval is cut evenly, since the lanes are quickest while all are running.
			t.traced += (end - start) / ((end-start-1)/t.pieceBits + 1)
			pieces = append(pieces, piece{start - t.origin, min(t.traced+t.pieceBits/overlapEvery, end) - t.origin})
		case len(later) == 0:
			return pieces
		default:
			end = later[0]
			later = later[1:]
		}
	}
	return pieces
}

func (t *tracer) traceAhead() {
	pieces := t.cutPieces(make([]piece, 0, lanes))
	t.data = (*tracedData)(t.scan.bits.data[t.origin/8:][:len(t.data)])
	t.traces = make([][]uint32, len(pieces))
	running := make([]uint64, len(pieces))
	for i, p := range pieces {
		t.Output[i*laneBlocks] = uint32(p.start << simd.PlaceBits)
		running[i] = uint64(i*laneBlocks+1)*simd.NextSlot + uint64(t.Output[i*laneBlocks])
	}
	for len(running) > 0 {
		t.Trace(running, stepsAtOnce, (*[len(t.data)]byte)(t.data))
		unfinished := running[:0]
		for _, lane := range running {
			slot := int(lane / simd.NextSlot)
			i := slot / laneBlocks
			if bitOf(uint32(lane)) < pieces[i].end && slot%laneBlocks+stepsAtOnce < laneBlocks {
				unfinished = append(unfinished, lane)
			} else {
				t.traces[i] = t.wholeUnits(t.Output[i*laneBlocks:slot], pieces[i].end)
			}
		}
		running = unfinished
	}
}

// wholeUnits keeps the marks of the units that end within their piece.
func (t *tracer) wholeUnits(marks []uint32, end uint) []uint32 {
	last := (len(marks) - 1) / t.unitBlocks * t.unitBlocks
	for bitOf(marks[last]) > end {
		last -= t.unitBlocks
	}
	return marks[:last+1]
}
