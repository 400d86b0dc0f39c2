package video

import (
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"slices"
	"sort"
)

const (
	// pixelsARun is about how many pixels are decoded in the time that ffmpeg takes to start.
	pixelsARun = 60_000_000
	// spansARun keeps the command line short enough for Windows.
	spansARun = 200
)

// Frame is one picture of a film. Image is nil if the film is damaged there.
type Frame struct {
	Number int
	Image  *image.NRGBA
}

// span is the frames from first to last, both included.
type span struct{ first, last int }

// Frame returns frame n at full size.
func (f *Film) Frame(ctx context.Context, n int) (*image.NRGBA, error) {
	for frame, err := range f.Pick(ctx, []int{n}, f.Size()) {
		if err != nil || frame.Image != nil {
			return frame.Image, err
		}
	}
	return nil, fmt.Errorf("the video is damaged at frame %d", n)
}

// Range yields each frame from first up to end, in order.
func (f *Film) Range(ctx context.Context, first, end int, size image.Point) iter.Seq2[Frame, error] {
	if first >= end {
		return f.read(ctx, nil, size)
	}
	return f.read(ctx, []span{{first, end - 1}}, size)
}

// Pick yields the frames with these numbers, which must ascend.
func (f *Film) Pick(ctx context.Context, numbers []int, size image.Point) iter.Seq2[Frame, error] {
	spans := make([]span, len(numbers))
	for i, n := range numbers {
		spans[i] = span{n, n}
	}
	return f.read(ctx, spans, size)
}

func (f *Film) read(ctx context.Context, spans []span, size image.Point) iter.Seq2[Frame, error] {
	return func(yield func(Frame, error) bool) {
		if len(spans) > 0 && (spans[0].first < 0 || spans[len(spans)-1].last >= f.Frames) {
			yield(Frame{}, fmt.Errorf("the video has only frames 0 to %d", f.Frames-1))
			return
		}
		for rest := spans; len(rest) > 0; {
			count := f.nearby(rest)
			r := &reading{film: f, wanted: slices.Clone(rest[:count]), size: size, yield: yield}
			if err := r.run(ctx); err != nil {
				if !errors.Is(err, errEnough) {
					yield(Frame{}, err)
				}
				return
			}
			rest = rest[count:]
		}
	}
}

// nearby returns how many of the spans are quicker to decode through than to seek to.
func (f *Film) nearby(spans []span) int {
	count := 1
	for count < min(len(spans), spansARun) && (f.anchor(spans[count].first, 0)-spans[count-1].last)*f.Width*f.Height < pixelsARun {
		count++
	}
	return count
}

// anchor returns the key frame from which frame n is decoded, or one so many before that. It is -1 for the start of the film.
func (f *Film) anchor(n, before int) int {
	if f.interlaced {
		n-- // Deinterlacing looks at the frame before.
	}
	if i := sort.SearchInts(f.Keys, n+1) - 1 - before; i >= 0 && f.Keys[i] > 0 {
		return f.Keys[i]
	}
	return -1
}

// errEnough says that the caller wants no more frames.
var errEnough = errors.New("enough frames")

// reading delivers some frames in order, by the quickest way that proves right.
type reading struct {
	film   *Film
	wanted []span
	size   image.Point
	yield  func(Frame, error) bool
}

func (r *reading) run(ctx context.Context) error {
	ways := []func(context.Context) error{r.fromStart}
	if r.film.anchor(r.wanted[0].first, 0) >= 0 && r.film.canSeek(ctx) {
		ways = []func(context.Context) error{r.seek, r.fromStart}
	}
	if err := r.try(ctx, ways...); err != nil || len(r.wanted) == 0 {
		return err
	}
	// A file that has gone must not pass for a damaged one.
	if _, err := r.film.First(ctx); err != nil {
		return err
	}
	return r.skipTo(r.film.Frames)
}

// try goes from one way to the next while frames are still wanted.
func (r *reading) try(ctx context.Context, ways ...func(context.Context) error) error {
	for _, way := range ways {
		err := way(ctx)
		if _, damaged := errors.AsType[failure](err); !damaged && err != nil {
			return err
		}
		if len(r.wanted) == 0 {
			break
		}
	}
	return nil
}

func (r *reading) seek(ctx context.Context) error { return r.try(ctx, r.seekExactly, r.seekEarly) }

// deliver yields the next frame that is wanted.
func (r *reading) deliver(img *image.NRGBA) error {
	frame := Frame{r.wanted[0].first, img}
	if r.wanted[0].first++; r.wanted[0].first > r.wanted[0].last {
		r.wanted = r.wanted[1:]
	}
	if !r.yield(frame, nil) {
		return errEnough
	}
	return nil
}

// skipTo gives up on the frames before n.
func (r *reading) skipTo(n int) error {
	for len(r.wanted) > 0 && r.wanted[0].first < n {
		if err := r.deliver(nil); err != nil {
			return err
		}
	}
	return nil
}

// seekExactly works where the container lists its key frames.
func (r *reading) seekExactly(ctx context.Context) error {
	f := r.film
	anchor := f.anchor(r.wanted[0].first, 0)
	if anchor < 0 || f.container == "mpegts" || f.container == "mpeg" {
		return nil
	}
	// ffmpeg lands on the last key frame before the time given, which it may first lessen a little.
	aim := r.wanted[0].first
	if f.interlaced {
		aim--
	}
	return r.byStamps(ctx, anchor, f.seconds(f.Stamps[aim])+1e-5)
}

// seekEarly allows for a container in which ffmpeg lands only near the time given, and for a damaged key frame.
func (r *reading) seekEarly(ctx context.Context) error {
	for before := range 2 {
		if len(r.wanted) == 0 {
			break
		}
		if anchor := r.film.anchor(r.wanted[0].first, before); anchor >= 0 {
			early := 0.5 + 2*float64(before)
			if err := r.byStamps(ctx, anchor, r.film.seconds(r.film.Stamps[anchor])-early); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reading) fromStart(ctx context.Context) error {
	if !r.film.Decoded {
		return r.byStamps(ctx, -1, 0)
	}
	pass := r.pass(0)
	pass.choose = anyOf(r.wanted, "n", func(n int) int64 { return int64(n) })
	for frame, err := range r.film.decode(ctx, pass) {
		if err == nil {
			err = r.deliver(frame.image)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) pass(from int) pass {
	p := pass{size: r.size}
	for _, s := range r.wanted {
		p.frames += s.last - s.first + 1
		p.passed = max(p.passed, s.first-from)
		from = s.last
	}
	return p
}

// byStamps seeks to a time, and knows the frames by their timestamps. It delivers none unless the anchor
// comes first, since frames decoded without their key frame look like others.
func (r *reading) byStamps(ctx context.Context, anchor int, seconds float64) error {
	f := r.film
	pass := r.pass(anchor)
	last := f.Stamps[r.wanted[len(r.wanted)-1].last]
	pass.choose = fmt.Sprintf("gte(pts,%d)+%s", last, anyOf(r.wanted, "pts", func(n int) int64 { return f.Stamps[n] }))
	anchored := anchor < 0
	if !anchored {
		pass.before = []string{"-noaccurate_seek", "-seek_timestamp", "1", "-ss", fmt.Sprintf("%.6f", seconds)}
		if f.x264 != "" {
			pass.before = append(pass.before, "-x264_build", f.x264)
		}
		pass.choose += fmt.Sprintf("+eq(pts,%d)", f.Stamps[anchor])
		pass.frames++
	}
	for frame, err := range f.decode(ctx, pass) {
		if err != nil {
			return err
		}
		n, listed := slices.BinarySearch(f.Stamps, frame.stamp)
		if anchored = anchored || listed && n == anchor; !anchored {
			return nil
		}
		if n > r.wanted[0].first && f.Decoded {
			return nil // The frame exists, and another way will find it.
		}
		if err = r.skipTo(n); err == nil && listed && len(r.wanted) > 0 && n == r.wanted[0].first {
			err = r.deliver(frame.image)
		}
		if err != nil || len(r.wanted) == 0 {
			return err
		}
	}
	if anchored && !f.Decoded && ctx.Err() == nil {
		return r.skipTo(f.Frames)
	}
	return nil
}

// anyOf returns an expression that is true where a variable lies in one of the spans. It is a tree, since ffmpeg limits the depth.
func anyOf(spans []span, variable string, value func(n int) int64) string {
	if len(spans) == 1 {
		return fmt.Sprintf("between(%s,%d,%d)", variable, value(spans[0].first), value(spans[0].last))
	}
	half := len(spans) / 2
	return fmt.Sprintf("if(lt(%s,%d),%s,%s)", variable, value(spans[half].first), anyOf(spans[:half], variable, value), anyOf(spans[half:], variable, value))
}
