package landmark

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"labeler/internal/cores"
	"labeler/internal/encoder"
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
	LoadEncoder(ctx context.Context) (*encoder.Model, error)
}

// Frames computes dense features on demand, and keeps the latest. It is safe for concurrent use.
type Frames struct {
	source  Source
	cache   *lru.Cache[question.ImageID, *frame]
	flights singleflight.Group

	loading sync.Mutex
	model   *encoder.Model
}

// NewFrames loads nothing until a frame is needed.
func NewFrames(source Source) *Frames {
	cache, _ := lru.New[question.ImageID, *frame](cachedFrames) // It fails only for a size below 1.
	return &Frames{source: source, cache: cache}
}

// Prepare computes an image's features ahead of need. A failure shows when they are used.
func (fs *Frames) Prepare(ctx context.Context, id question.ImageID) { _, _ = fs.get(ctx, id) }

// Place puts the model's guesses into each image's prediction, in place of any others at the same questions.
// An unreadable image gets none.
func (fs *Frames) Place(ctx context.Context, m *Model, ids []question.ImageID, predictions []question.Prediction) error {
	if m.Empty() {
		return nil
	}
	return fs.each(ctx, ids, func(i int, f *frame) {
		for _, p := range m.predictors {
			replaced := func(g question.Guess) bool { return g.Question == p.question }
			predictions[i].Guesses = append(slices.DeleteFunc(predictions[i].Guesses, replaced), p.place(f))
		}
	})
}

func (fs *Frames) get(ctx context.Context, id question.ImageID) (*frame, error) {
	if f, ok := fs.cache.Get(id); ok {
		return f, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Others may be waiting for the same frame, so one caller's leaving must not end the work.
	flight := fs.flights.DoChan(fmt.Sprint(id), func() (any, error) { return fs.compute(context.WithoutCancel(ctx), id) })
	select {
	case result := <-flight:
		return result.Val.(*frame), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (fs *Frames) compute(ctx context.Context, id question.ImageID) (f *frame, err error) {
	model, err := fs.encoder(ctx)
	if err != nil {
		return nil, fmt.Errorf("placing landmarks needs the encoder: %w", err)
	}
	picture, err := fs.source.Picture(ctx, id)
	if err == nil {
		f, err = describe(ctx, model, picture)
	}
	if err != nil {
		return nil, errors.Join(errUnreadable, err)
	}
	fs.cache.Add(id, f)
	return f, nil
}

func (fs *Frames) encoder(ctx context.Context) (_ *encoder.Model, err error) {
	fs.loading.Lock()
	defer fs.loading.Unlock()
	if fs.model == nil {
		fs.model, err = fs.source.LoadEncoder(ctx)
	}
	return fs.model, err
}

// each calls use with the frame of every readable image, on all cores.
func (fs *Frames) each(ctx context.Context, ids []question.ImageID, use func(i int, f *frame)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
	for i, id := range ids {
		group.Go(func() error {
			f, err := fs.get(ctx, id)
			if err == nil {
				use(i, f)
			} else if errors.Is(err, errUnreadable) {
				return nil
			}
			return err
		})
	}
	return group.Wait()
}
