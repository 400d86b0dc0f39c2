package catalog

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/features"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/video"
)

const (
	// A film is sampled so many times a second, but from fewestSamples to mostSamples times in all.
	samplesASecond = 2
	fewestSamples  = 60
	mostSamples    = 400
	// A film of more pixels than this offers its first frame before it has been indexed.
	quickPixels = 2e9
	// A clip's picture is the liveliest of so many frames, no longer than clipSide.
	clipGlimpses = 16
	clipSide     = 1920
)

// videoFile is a file that holds a film.
type videoFile struct {
	catalog *Catalog
	*openFilm
}

func openVideo(ctx context.Context, c *Catalog, path string) (media, imagefile.Stamp, error) {
	film, err := c.films.open(ctx, c, path)
	if err != nil {
		return nil, imagefile.Stamp{}, err
	}
	return videoFile{c, film}, film.stamp, nil
}

func (f videoFile) hash() features.Hash { return f.wholeHash }

func (f videoFile) describe(ctx context.Context) (description, error) {
	header, err := f.header(ctx)
	if err != nil {
		return description{}, err
	}
	found := description{
		picture: f.content(header),
		width:   header.Width, height: header.Height, orientation: header.Orientation, capturedAt: header.CapturedAt,
	}
	long := header.Duration*header.Rate*float64(header.Width*header.Height) > quickPixels
	if long && !f.catalog.isClip(header.Duration) && f.catalog.films.serving.Load() && !f.glanced.Swap(true) {
		found.parts = []question.Part{{Kind: question.Frame}}
		found.unfinished = true
		return found, nil
	}
	film, err := f.film(ctx)
	if err != nil {
		return description{}, err
	}
	found.warning = film.Damage
	if f.catalog.isClip(film.Time(film.Frames - 1)) {
		found.parts = []question.Part{{Kind: question.Clip}}
		return found, nil
	}
	for _, n := range sampleFrames(film.Frames, film.Time(film.Frames-1)) {
		found.parts = append(found.parts, FramePart(film, n))
	}
	return found, nil
}

// content tells apart films that an edit has made to play different frames of the same data.
func (f videoFile) content(header *video.Header) features.Hash {
	return features.HashOf(fmt.Appendf(slices.Clone(f.framesHash[:]), "%.1f", header.Duration))
}

// FramePart returns frame n as a part of its film.
func FramePart(film *video.Film, n int) question.Part {
	return question.Part{Kind: question.Frame, Frame: n, Time: time.Duration(film.Time(n) * float64(time.Second)).Round(time.Microsecond)}
}

// sampleFrames returns frame 0, and one at random from each later stretch, so as not to keep step with a gait.
func sampleFrames(frames int, seconds float64) []int {
	count := min(frames, max(fewestSamples, min(int(seconds*samplesASecond), mostSamples)))
	random := rand.New(rand.NewPCG(uint64(frames), 1))
	numbers := make([]int, count)
	for i := 1; i < count; i++ {
		first := i * frames / count
		end := (i + 1) * frames / count
		numbers[i] = first + random.IntN(end-first)
	}
	return numbers
}

func (f videoFile) pictures(ctx context.Context, parts []question.Part, visit func(int, *imagefile.Picture) error) error {
	var numbers, places []int
	for i, part := range parts {
		if part.Kind == question.Frame && len(parts) > 1 {
			numbers = append(numbers, part.Frame)
			places = append(places, i)
			continue
		}
		pixels, err := f.cachedPixels(ctx, part)
		if err == nil {
			err = visit(i, imagefile.FromPixels(pixels))
		}
		if err != nil {
			return err
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	film, err := f.film(ctx)
	if err != nil {
		return err
	}
	for frame, err := range film.Pick(ctx, numbers, film.Size()) {
		if err == nil && frame.Image != nil {
			err = visit(places[0], imagefile.FromPixels(frame.Image))
		}
		if err != nil {
			return err
		}
		places = places[1:]
	}
	return nil
}

// cachedPixels keeps the frames that are asked for one by one, as those that are labelled are again and again.
func (f videoFile) cachedPixels(ctx context.Context, part question.Part) (*image.NRGBA, error) {
	header, err := f.header(ctx)
	if err != nil {
		return nil, err
	}
	size := header.Size()
	if part.Kind != question.Frame {
		size = header.Within(clipSide)
	}
	key := fmt.Sprintf("%x-%dx%d", keyOf(f.wholeHash, part), size.X, size.Y)
	pixels, err := f.catalog.cached("frames", key, func() ([]byte, error) {
		img, err := f.pixels(ctx, header, part, size)
		if err != nil {
			return nil, err
		}
		return img.Pix, nil
	})
	return &image.NRGBA{Pix: pixels, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, err
}

func (f videoFile) pixels(ctx context.Context, header *video.Header, part question.Part, size image.Point) (*image.NRGBA, error) {
	if part.Kind == question.Frame && part.Frame == 0 {
		return header.First(ctx)
	}
	film, err := f.film(ctx)
	if err != nil {
		return nil, err
	}
	if part.Kind == question.Frame {
		return film.Frame(ctx, part.Frame)
	}
	glimpses, err := film.Glimpses(ctx, clipGlimpses, size)
	if err != nil {
		return nil, err
	}
	return foreground.Liveliest(ctx, glimpses)
}
