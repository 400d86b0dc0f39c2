package landmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"labeler/internal/cores"
	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// cachedFrames covers the images that an error curve is scored on, and those about to be shown.
const cachedFrames = 448

// errUnreadable marks a fault of one image, which stops nothing else.
var errUnreadable = errors.New("the image cannot be read")

// Source gives the pictures, and the encoder for them.
type Source interface {
	Picture(ctx context.Context, id question.ImageID) (*imagefile.Picture, error)
	// Key changes when the picture does.
	Key(id question.ImageID) features.Hash
	LoadEncoder(ctx context.Context) (*encoder.Model, error)
}

// Frames computes dense features on demand, and keeps the latest. It is safe for concurrent use.
type Frames struct {
	source  Source
	cache   *lru.Cache[features.Hash, *sight]
	flights singleflight.Group

	loading sync.Mutex
	model   *encoder.Model
}

// NewFrames loads nothing until a frame is needed.
func NewFrames(source Source) *Frames {
	cache, _ := lru.New[features.Hash, *sight](cachedFrames) // It fails only for a size below 1.
	return &Frames{source: source, cache: cache}
}

// Prepare computes an image's features ahead of need. A failure shows when they are used.
func (fs *Frames) Prepare(ctx context.Context, id question.ImageID) { _, _ = fs.whole(ctx, id) }

// Place puts the model's guesses into each image's prediction, in place of any others at the same questions.
// An unreadable image gets none.
func (fs *Frames) Place(ctx context.Context, m *Model, ids []question.ImageID, predictions []question.Prediction) error {
	if m.Empty() {
		return nil
	}
	return fs.each(ctx, len(ids), func(enc *encoder.Model, i int) error {
		whole, err := fs.whole(ctx, ids[i])
		if err != nil {
			return err
		}
		guesses, err := m.place(ctx, enc, whole, func() (*imagefile.Picture, error) { return fs.source.Picture(ctx, ids[i]) })
		for _, guess := range guesses {
			replaced := func(g question.Guess) bool { return g.Question == guess.Question }
			predictions[i].Guesses = append(slices.DeleteFunc(predictions[i].Guesses, replaced), guess)
		}
		return unreadable(err)
	})
}

func (fs *Frames) whole(ctx context.Context, id question.ImageID) (*sight, error) {
	if f, ok := fs.cache.Get(fs.source.Key(id)); ok {
		return f, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Others may be waiting for the same frame, so one caller's leaving must not end the work.
	flight := fs.flights.DoChan(fmt.Sprint(id), func() (any, error) { return fs.compute(context.WithoutCancel(ctx), id) })
	select {
	case result := <-flight:
		return result.Val.(*sight), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (fs *Frames) compute(ctx context.Context, id question.ImageID) (*sight, error) {
	enc, err := fs.Encoder(ctx)
	if err != nil {
		return nil, err
	}
	picture, err := fs.picture(ctx, id)
	if err != nil {
		return nil, err
	}
	whole, err := seeWhole(ctx, enc, picture, image.Pt(picture.Width, picture.Height))
	if err == nil {
		fs.cache.Add(fs.source.Key(id), whole)
	}
	return whole, unreadable(err)
}

func (fs *Frames) picture(ctx context.Context, id question.ImageID) (*imagefile.Picture, error) {
	picture, err := fs.source.Picture(ctx, id)
	return picture, unreadable(err)
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return errors.Join(errUnreadable, err)
}

// Encoder loads the encoder the first time that it is needed.
func (fs *Frames) Encoder(ctx context.Context) (_ *encoder.Model, err error) {
	fs.loading.Lock()
	defer fs.loading.Unlock()
	if fs.model == nil {
		if fs.model, err = fs.source.LoadEncoder(ctx); err != nil {
			return nil, fmt.Errorf("placing landmarks needs the encoder: %w", err)
		}
	}
	return fs.model, nil
}

// each works on count images, on all cores and at the caller's priority. It passes over those that cannot be read.
func (fs *Frames) each(ctx context.Context, count int, work func(enc *encoder.Model, i int) error) error {
	if count == 0 {
		return nil
	}
	enc, err := fs.Encoder(ctx)
	if err != nil {
		return err
	}
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
	for i := 0; i < count && working.Err() == nil; i++ {
		group.Go(cores.AtThisPriority(func() error {
			if err := work(enc, i); !errors.Is(err, errUnreadable) {
				return err
			}
			return nil
		}))
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
