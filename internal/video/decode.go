package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
)

// decoded is a frame as ffmpeg gave it.
type decoded struct {
	image *image.NRGBA
	stamp int64
}

// timeToDecode is far more than a slow machine needs for so many frames.
func (h *Header) timeToDecode(frames int) time.Duration {
	const pixelsASecond = 2_000_000
	return time.Duration(frames) * (time.Millisecond + time.Duration(h.Width*h.Height)*time.Second/pixelsASecond)
}

// pass is one run of ffmpeg over part of a film.
type pass struct {
	// before holds options for the input, and choose is an expression that is true of the frames to keep.
	before []string
	choose string
	// frames is the most that are kept, and passed the most that are decoded on the way to one.
	frames, passed int
	size           image.Point
}

// decode yields the frames of a pass. Damage ends them early, and is an error only of type failure.
func (h *Header) decode(ctx context.Context, pass pass) iter.Seq2[decoded, error] {
	filters := append(h.deinterlacing(), "select='"+pass.choose+"'", printStamps,
		fmt.Sprintf("scale=%d:%d:flags=bicubic", pass.size.X, pass.size.Y), "format=rgba",
		// The stamps are known by now, and the output must not be thinned or padded by them.
		"setpts=N/TB")
	args := slices.Concat([]string{"-nostdin", "-copyts"}, pass.before, input(h.Path), []string{
		"-map", "0:V:0", "-vf", strings.Join(filters, ","), "-filter_threads", "1", "-threads", "1",
	}, passthrough(ctx), []string{"-frames:v", fmt.Sprint(pass.frames), "-f", "rawvideo", "pipe:1"})
	return func(yield func(decoded, error) bool) {
		p, err := start(ctx, "ffmpeg", nil, args...)
		if err != nil {
			yield(decoded{}, err)
			return
		}
		p.limit += h.timeToDecode(pass.passed)
		for range pass.frames {
			img := image.NewNRGBA(image.Rectangle{Max: pass.size})
			if _, err := io.ReadFull(p, img.Pix); err != nil {
				if err := p.wait(); err != nil {
					yield(decoded{}, err)
				}
				return
			}
			if !yield(decoded{opaque(img), <-p.stamps}, nil) {
				break
			}
		}
		p.stop()
	}
}

// opaque drops the transparency that a few codecs have.
func opaque(img *image.NRGBA) *image.NRGBA {
	if img.Pix[3] != 0xff {
		for i := 3; i < len(img.Pix); i += 4 {
			img.Pix[i] = 0xff
		}
	}
	return img
}

// First returns frame 0, which needs no index.
func (h *Header) First(ctx context.Context) (*image.NRGBA, error) {
	for frame, err := range h.decode(ctx, pass{choose: "1", frames: 1, size: h.Size()}) {
		return frame.image, explain(err)
	}
	return nil, explain(errNoFrames)
}

// Glimpses returns up to count frames spread evenly over a clip, which needs no index.
func (h *Header) Glimpses(ctx context.Context, count int, size image.Point) ([]*image.NRGBA, error) {
	spread := pass{
		choose: fmt.Sprintf("isnan(prev_selected_t)+gte(t-start_t,selected_n*%f)", h.Duration/float64(count)),
		frames: count,
		passed: int(h.Duration * h.Rate),
		size:   size,
	}
	// Key frames are far quicker to decode, and cameras write one every second or so.
	keys := spread
	keys.before = []string{"-skip_frame", "nokey"}
	images, err := h.collect(ctx, keys)
	if len(images) < count*3/4 {
		images, err = h.collect(ctx, spread)
	}
	if _, damaged := errors.AsType[failure](err); len(images) > 0 && (err == nil || damaged) {
		return images, nil
	}
	return nil, explain(cmp.Or(err, error(errNoFrames)))
}

func (h *Header) collect(ctx context.Context, pass pass) (images []*image.NRGBA, err error) {
	for frame, err := range h.decode(ctx, pass) {
		if err != nil {
			return images, err
		}
		images = append(images, frame.image)
	}
	return images, nil
}
