package video

import (
	"context"
	"image"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"sync"
)

var x264Signature = regexp.MustCompile(`x264 - core (\d{1,4})`)

// x264Build returns the version of x264 that made a 4:4:4 film, or "". Old versions had a fault, which the
// decoder allows for only once it has seen the version in the first frame. After a seek it must be told.
func (h *Header) x264Build() string {
	if h.codec != "h264" || !strings.Contains(h.pixelFormat, "444") {
		return ""
	}
	file, err := os.Open(h.Path)
	if err != nil {
		return ""
	}
	defer file.Close()
	// The first frame may lie behind a long film's index. What cannot be read has no signature.
	head, _ := io.ReadAll(io.LimitReader(file, 16<<20))
	if match := x264Signature.FindSubmatch(head); match != nil {
		return string(match[1])
	}
	return ""
}

// seekCheck remembers whether a seek gives the pixels that a straight decode does.
type seekCheck struct {
	mutex        sync.Mutex
	done, broken bool
}

// canSeek tries one seek, since a film may keep in its first frame what the others need.
func (f *Film) canSeek(ctx context.Context) bool {
	f.seeks.mutex.Lock()
	defer f.seeks.mutex.Unlock()
	if !f.seeks.done && len(f.Keys) > 1 && f.Keys[1]*f.Width*f.Height < 3*cheapPixels {
		n := min(f.Keys[1]+2, f.Frames-1)
		straight := f.sample(ctx, n, (*reading).fromStart)
		sought := f.sample(ctx, n, (*reading).seek)
		f.seeks.broken = straight != nil && sought != nil && differ(straight, sought)
		f.seeks.done = ctx.Err() == nil
	}
	return !f.seeks.broken
}

// sample returns a small copy of frame n, or nil if this way does not give it.
func (f *Film) sample(ctx context.Context, n int, way func(*reading, context.Context) error) (img *image.NRGBA) {
	r := &reading{film: f, wanted: []span{{n, n}}, size: image.Pt(64, 64), yield: func(frame Frame, _ error) bool {
		img = frame.Image
		return true
	}}
	if way(r, ctx) != nil {
		return nil
	}
	return img
}

func differ(a, b *image.NRGBA) bool {
	sum := 0.0
	for i := range a.Pix {
		sum += math.Abs(float64(a.Pix[i]) - float64(b.Pix[i]))
	}
	return sum > float64(len(a.Pix))
}
