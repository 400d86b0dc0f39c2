package hevc

import (
	"fmt"
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"labeler/internal/video/videotest"
)

// Cameras use tools that x265 never does: tiles, dependent slices, raw blocks and their own scaling lists.
// Any bytes are valid arithmetic coding, so a random picture takes only its headers to write.
func TestRandomPicturesAreDecodedAsFFmpegDoes(t *testing.T) {
	videotest.Need(t)
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compareWithFFmpeg(t, new(Decoder), randomStream(seed), randomSize) })
	}
}

var randomSize = image.Pt(104, 72)

// writer writes the bits of a NAL unit.
type writer struct {
	*rand.Rand
	data  []byte
	count int
}

func (w *writer) bits(count, value int) {
	for i := count - 1; i >= 0; i-- {
		if w.count%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.count/8] |= byte(value >> i & 1 << (7 - w.count%8))
		w.count++
	}
}

func (w *writer) golombs(values ...int) {
	for _, value := range values {
		w.bits(2*bits.Len(uint(value+1))-1, value+1)
	}
}

func (w *writer) flag(set bool) bool {
	w.bits(1, map[bool]int{true: 1}[set])
	return set
}

func (w *writer) anyFlag() bool { return w.flag(w.IntN(2) == 1) }

func (w *writer) anySigned(count, most int) {
	for range count {
		w.golombs(w.IntN(2*most + 1))
	}
}

// unit ends the bits, and returns them and the data as part of a stream.
func (w *writer) unit(kind int, data ...byte) []byte {
	w.bits(1, 1)
	out := []byte{0, 0, 1, byte(kind << 1), 1}
	for _, octet := range append(w.data, data...) {
		if end := len(out); out[end-1] == 0 && out[end-2] == 0 && octet <= 3 {
			out = append(out, 3)
		}
		out = append(out, octet)
	}
	w.data = nil
	w.count = 0
	return out
}

func (w *writer) profile() {
	const rangeExtensions, level = 4, 90
	w.bits(8, rangeExtensions)
	w.bits(32, 1<<(31-rangeExtensions))
	w.bits(48, 0)
	w.bits(8, level)
}

func (w *writer) videoSet() []byte {
	w.bits(32, 0x0c01ffff)
	w.profile()
	w.bits(1, 1)
	w.golombs(4, 0, 0)
	w.bits(6, 0)
	w.golombs(0)
	w.bits(2, 0)
	return w.unit(sequenceUnit - 1)
}

func (w *writer) scalingLists() {
	for size := range 4 {
		for i := range []int{6, 6, 6, 2}[size] {
			if !w.anyFlag() {
				w.golombs(w.IntN(i + 1))
				continue
			}
			if size > 1 {
				w.golombs(2*w.IntN(20) + 19)
			}
			for range min(16<<(2*size), 64) {
				w.golombs(w.IntN(2))
			}
		}
	}
}

func (w *writer) sequence(scaled bool) []byte {
	w.bits(8, 1)
	w.profile()
	format := []int{chroma420, chroma420, chroma422, chroma444}[w.IntN(4)]
	w.golombs(0, format)
	if format == chroma444 {
		w.bits(1, 0)
	}
	w.golombs(randomSize.X, randomSize.Y)
	w.bits(1, 0)
	extraDepth, tree := 2*w.IntN(2), 4+w.IntN(2)
	w.golombs(extraDepth, extraDepth, 0)
	w.bits(1, 1)
	w.golombs(4, 0, 0, 0, tree-3, 0, tree-2, 0, w.IntN(3))
	if w.flag(scaled) && w.anyFlag() {
		w.scalingLists()
	}
	w.bits(2, 0b01)
	if pcm := w.anyFlag(); pcm {
		w.bits(4, 4+w.IntN(4))
		w.bits(4, 4+w.IntN(4))
		w.golombs(0, 1)
		w.anyFlag()
	}
	// Two sets of references, the second predicted from the first, and a long-term one.
	w.golombs(2, 1, 0, 0)
	w.bits(3, 0b111)
	w.golombs(0)
	w.bits(4, 0b1011)
	w.golombs(1)
	w.bits(6, 1)
	w.anyFlag()
	w.bits(2, 0)
	return w.unit(sequenceUnit)
}

func (w *writer) parameters(scaled bool) []byte {
	w.golombs(0, 0)
	w.bits(5, 0b10001)
	w.anyFlag()
	w.bits(1, 0)
	w.golombs(0, 0, 0)
	w.bits(1, 0)
	w.anyFlag()
	if qpDeltas := w.anyFlag(); qpDeltas {
		w.golombs(w.IntN(2))
	}
	w.anySigned(2, 4)
	w.bits(3, 0b100)
	w.flag(w.IntN(4) == 0)
	tiles := w.anyFlag()
	w.flag(!tiles && w.IntN(2) == 1)
	if tiles {
		w.golombs(1, 1)
		if even := w.anyFlag(); !even {
			w.golombs(w.IntN(3), w.IntN(2))
		}
		w.anyFlag()
	}
	w.bits(4, 0b1100)
	w.golombs(11)
	w.anySigned(1, 6)
	if w.flag(scaled && w.IntN(2) == 1) {
		w.scalingLists()
	}
	w.bits(1, 0)
	w.golombs(0)
	w.bits(2, 0b10)
	return w.unit(parametersUnit)
}

// segment writes the next one of what d has decoded so far, with no data.
func (w *writer) segment(d *Decoder, dependent, acrossSlices bool) {
	w.flag(d.decoded == 0)
	w.bits(1, 0)
	w.golombs(0)
	if d.decoded > 0 {
		w.flag(dependent)
		w.bits(indexBits(len(d.order)), d.order[d.decoded])
	}
	if !dependent {
		w.bits(1, 0)
		w.golombs(2)
		w.bits(4+2, 0)
		w.golombs(0, 0, 0, 0)
		w.bits(1, 0)
		w.anyFlag()
		// FFmpeg strays from the standard in chroma's offsets, in the smallest trees and in unfiltered blocks.
		sps := d.sequences[0]
		w.flag(sps.tree > 4 && !sps.pcm.unfiltered && !d.parameterSets[0].lossless)
		w.anySigned(3, 6)
		w.flag(acrossSlices)
	}
	if pps := d.parameterSets[0]; pps.wavefronts || pps.rows.count > 1 {
		w.golombs(0)
	}
	w.golombs(1)
	w.bits(8, 0xff)
}

// randomStream tries random data for each segment, until some comes to an end within its tile or row.
func randomStream(seed uint64) []byte {
	source := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})
	w := &writer{Rand: rand.New(source)}
	scaled := w.IntN(2) == 1
	stream := slices.Concat(w.videoSet(), w.sequence(scaled), w.parameters(scaled))
	acrossSlices := w.IntN(2) == 1
	var d, trial Decoder
	data := make([]byte, 6000)
	// A slice that starts inside a part ends in it, and one that spans parts holds them whole.
	startedPart, spans := true, false
	for {
		if _, err := d.Decode(unitsOf(stream), randomSize); err == nil {
			return stream
		}
		dependent := false
		if d.decoded > 0 {
			next := d.trees[d.order[d.decoded]]
			newPart := next.at == next.tile.Min || (d.pps.wavefronts && next.at.X == 0)
			dependent = (spans && !newPart) || ((startedPart || !newPart) && w.IntN(2) == 1)
			spans = dependent && (spans || newPart)
			startedPart = newPart || (dependent && startedPart)
		}
		for {
			_, _ = source.Read(data)
			w.segment(&d, dependent, acrossSlices)
			unit := w.unit(lastRandomAccess, data...)
			if used, ok := endsWell(&trial, &d, stream, unit); ok {
				stream = append(stream, unit[:used]...)
				break
			}
		}
	}
}

// endsWell reports whether unit is a whole segment after the stream, which d has decoded, and how much of it is needed.
func endsWell(trial, d *Decoder, stream, unit []byte) (used int, ok bool) {
	_, _ = trial.Decode(unitsOf(stream), randomSize)
	if trial.decodeUnit(&bitReader{data: unescape(nil, unit[5:])}, lastRandomAccess, randomSize) != nil {
		return 0, false
	}
	first, last := trial.trees[trial.order[d.decoded]], trial.trees[trial.order[trial.decoded-1]]
	onePart := first.tile == last.tile && (!trial.pps.wavefronts || first.at.Y == last.at.Y)
	return len(unit) - max(len(trial.cabac.rest())-8, 0), onePart
}
