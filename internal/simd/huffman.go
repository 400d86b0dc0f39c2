package simd

import "encoding/binary"

// A lane is one stream of Huffman codes that a [Tracer] passes over, held in one word so that each step is a few additions.
// From the lowest bit it has a place in a state machine, the number of the next bit of data, and a slot in the output.
const (
	PlaceBits = 11
	// TracedBytes is the reach of a lane, and Slots the size of the output. Both wrap around.
	TracedBytes = 1 << (32 - PlaceBits - 3)
	Slots       = 1 << 17
	// NextSlot, in a step, moves to the next slot. Retry asks for the step to be taken again with one code.
	NextSlot = 1 << 32
	Retry    = 1 << 63
)

// Runs of codes are looked up by RunBits, and single codes by CodeBits.
const (
	RunBits  = 13
	CodeBits = 16
)

// Tracer is a state machine that has up to eight Huffman tables. Its assembly knows the order of its fields.
type Tracer struct {
	// Steps gives, by the place that a look-up leads to, what is added to the lane next.
	Steps [1 << PlaceBits]uint64
	// TableOf gives the table that applies at each place, from 0 to 7, times 1<<RunBits.
	// A place that a look-up leads to has the table of that which its step leads to.
	TableOf [1 << PlaceBits]uint32
	// Runs and Codes give, by table and then by the next bits of data, what is added to a lane first.
	Runs  [8 << RunBits]uint16
	Codes [8 << CodeBits]uint16
	// Output gets, after each step, the lower half of the lane, in the slot that it had before.
	Output [Slots]uint32
}

// Trace takes an even number of steps in each lane. The lanes take turns, so that one moves while the others wait for their look-ups.
func (t *Tracer) Trace(lanes []uint64, steps int, data *[TracedBytes + 8]byte) {
	if len(lanes) > 0 && steps > 0 {
		activeImage.trace(t, lanes, steps, data)
	}
}

func traceGo(t *Tracer, lanes []uint64, steps int, data *[TracedBytes + 8]byte) {
	const places = 1 << PlaceBits
	for range steps {
		for i, before := range lanes {
			offset := before >> (PlaceBits + 3) % TracedBytes
			window := binary.BigEndian.Uint64(data[offset:offset+8]) << (before >> PlaceBits % 8)
			table := uint64(t.TableOf[before%places])
			lane := before + uint64(t.Runs[(table+window>>(64-RunBits))%(8<<RunBits)])
			lane += t.Steps[lane%places]
			if lane >= Retry {
				lane = before + uint64(t.Codes[(table<<(CodeBits-RunBits)+window>>(64-CodeBits))%(8<<CodeBits)])
				lane = (lane + t.Steps[lane%places]) &^ Retry
			}
			t.Output[before/NextSlot%Slots] = uint32(lane)
			lanes[i] = lane
		}
	}
}
