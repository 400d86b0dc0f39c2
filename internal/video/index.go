package video

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

const (
	// MaxFrames is the longest film that is read: over four days at 30 frames a second.
	MaxFrames = 12_000_000
	// cheapPixels is the most that is decoded only to be sure of the frames' numbers. It takes a second or so.
	cheapPixels = 300_000_000
	// checkedFrames is how many are decoded to see that each packet holds one.
	checkedFrames = 16
)

// Index lists a film's frames. It is plain data, of 8 bytes a frame.
type Index struct {
	// Stamps holds each frame's timestamp, ascending. It is nil if the file's are missing or out of order,
	// and then a frame is found by counting from the start.
	Stamps []int64
	// Keys lists the frames at which decoding can start.
	Keys   []int
	Frames int
	// Decoded says that every frame was seen, and not only its packet.
	Decoded bool
	// Damage says what is wrong with a film that can be read in part.
	Damage string
}

// Film is a header with its index. It is safe for concurrent use.
type Film struct {
	*Header
	*Index
	seeks seekCheck
}

// Open probes a film and indexes it.
func Open(ctx context.Context, path string) (*Film, error) {
	h, err := Probe(ctx, path)
	if err != nil {
		return nil, err
	}
	return h.Open(ctx)
}

// Open indexes the film. That reads the whole file, and decodes it if its packets are not simply its frames.
func (h *Header) Open(ctx context.Context) (*Film, error) {
	var index *Index
	var err error
	if h.Duration*h.Rate*float64(h.Width*h.Height) > cheapPixels {
		index, err = h.indexPackets(ctx)
	}
	if index == nil && err == nil {
		index, err = h.indexFrames(ctx)
	}
	if err != nil {
		return nil, explain(err)
	}
	if index.Damage != "" {
		index.Damage = fmt.Sprintf("the video is damaged or cut short (%s); %d frames can be read", index.Damage, index.Frames)
	}
	return h.With(index), nil
}

// With joins a header to its index. The film has the length that was counted, which a damaged file overstates.
func (h *Header) With(index *Index) *Film {
	counted := *h
	film := &Film{Header: &counted, Index: index}
	counted.Duration = film.Time(film.Frames-1) + 1/film.MeanRate()
	return film
}

// Time returns the seconds from the first frame to frame n.
func (f *Film) Time(n int) float64 {
	seconds := float64(n) / f.Rate
	if f.Stamps != nil {
		seconds = f.seconds(f.Stamps[n] - f.Stamps[0])
	}
	return math.Round(seconds*1e6) / 1e6
}

// MeanRate returns the frames a second as they were counted, which a file's header may misstate.
func (f *Film) MeanRate() float64 {
	if length := f.Time(f.Frames - 1); length > 0 {
		return float64(f.Frames-1) / length
	}
	return f.Rate
}

func (h *Header) seconds(stamp int64) float64 {
	unit, _ := h.timeBase.Float64()
	return float64(stamp) * unit
}

// indexFrames decodes the whole film.
func (h *Header) indexFrames(ctx context.Context) (*Index, error) {
	frames, err := h.listFrames(ctx, MaxFrames+1)
	if err != nil {
		return nil, err
	}
	if len(frames.entries) == 0 {
		return nil, errNoFrames
	}
	index := h.newIndex(frames.entries)
	index.Decoded = true
	index.Damage = cmp.Or(frames.complaint, index.Damage)
	return index, nil
}

// indexPackets returns nil unless the film is sound, and each packet is one frame with its own timestamp.
func (h *Header) indexPackets(ctx context.Context) (*Index, error) {
	packets, err := h.listPackets(ctx)
	if err != nil || packets.complaint != "" || len(packets.entries) == 0 || !inStoredOrder(packets.entries) {
		return nil, err
	}
	slices.SortFunc(packets.entries, byStamp)
	index := h.newIndex(packets.entries)
	if index.Stamps == nil || index.Damage != "" {
		return nil, nil
	}
	head, err := h.listFrames(ctx, checkedFrames)
	sameStamp := func(a, b entry) bool { return a.stamp == b.stamp }
	if err != nil || head.complaint != "" || !slices.EqualFunc(head.entries, packets.entries[:min(checkedFrames, index.Frames)], sameStamp) {
		return nil, err
	}
	return index, nil
}

func byStamp(a, b entry) int {
	return cmp.Compare(a.stamp, b.stamp)
}

// inStoredOrder says that the key frames' timestamps ascend, as they do not where recordings were joined.
func inStoredOrder(packets []entry) bool {
	keys := slices.DeleteFunc(slices.Clone(packets), func(e entry) bool { return !e.key })
	return slices.IsSortedFunc(keys, byStamp)
}

// bareStreams have no timestamps but those that ffmpeg makes up, which a seek does not keep.
var bareStreams = []string{"h264", "hevc", "m4v", "mpegvideo", "mjpeg"}

func (h *Header) newIndex(frames []entry) *Index {
	counted := &Index{Frames: len(frames)}
	if slices.Contains(bareStreams, h.container) {
		return counted
	}
	index := &Index{Frames: len(frames), Stamps: make([]int64, len(frames))}
	for n, frame := range frames {
		if frame.stamp == noStamp || n > 0 && frame.stamp <= frames[n-1].stamp {
			return counted
		}
		index.Stamps[n] = frame.stamp
		if frame.key {
			index.Keys = append(index.Keys, n)
		}
	}
	// No decoder complains of an AVI file that ends between two frames. Its header counts in units of its timestamps.
	if last := index.Stamps[index.Frames-1]; h.container == "avi" && float64(last+4) < 0.98*float64(h.statedFrames) {
		index.Damage = "it ends early"
	}
	return index
}
