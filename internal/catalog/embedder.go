package catalog

import (
	"context"
	"errors"
	"sync"

	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// modelError says that there is no encoder to be had.
type modelError struct{ error }

// embedder fills the pool's cache during one pass. It loads the model only if it must.
type embedder struct {
	cacheFiller
	model  func() (*encoder.Model, error)
	frames *foregroundPass
}

func newEmbedder(ctx context.Context, c *Catalog) *embedder {
	// The pool grows with the work of another process too.
	admit := func() error {
		err := c.Refresh(ctx)
		c.change((*index).admitAll)
		return err
	}
	return &embedder{
		cacheFiller: cacheFiller{cache: c.cache, reloaded: admit},
		frames:      c.foregrounds.newPass(),
		model: sync.OnceValues(func() (*encoder.Model, error) {
			return c.encoder(ctx, precisions[c.cache.Origin().Precision])
		}),
	}
}

// LoadEncoder loads the project's model at its quickest, for work other than embedding.
func (c *Catalog) LoadEncoder(ctx context.Context) (*encoder.Model, error) {
	return c.encoder(ctx, encoder.Int8)
}

// encoderStore holds the project's model, at each precision that has been asked for.
type encoderStore struct {
	loading sync.Mutex
	models  map[encoder.Precision]*encoder.Model
}

// encoder loads the model once. After a failure, the next call tries again.
func (c *Catalog) encoder(ctx context.Context, precision encoder.Precision) (*encoder.Model, error) {
	store := &c.encoders
	store.loading.Lock()
	defer store.loading.Unlock()
	if model := store.models[precision]; model != nil {
		return model, nil
	}
	dir, err := encoder.Locate(ctx, c.options.Model, c.options.Log)
	if err != nil {
		return nil, err
	}
	model, err := encoder.Load(dir, precision)
	if err != nil {
		return nil, err
	}
	if store.models == nil {
		store.models = map[encoder.Precision]*encoder.Model{}
	}
	store.models[precision] = model
	return model, nil
}

// embed sees to it that the cache has a row for an item. Any error but a passError is the picture's fault.
func (e *embedder) embed(ctx context.Context, path string, part question.Part, key features.Hash, picture *imagefile.Picture) error {
	writer, err := e.writerFor(ctx, key)
	if err != nil {
		return passError{err}
	}
	if writer == nil {
		return nil
	}
	model, err := e.model()
	if err != nil {
		return passError{modelError{err}}
	}
	views, frame, err := features.Look(ctx, model, picture)
	if err != nil {
		return err
	}
	if err := writer.Append(key, views); err != nil {
		return passError{err}
	}
	if part != (question.Part{}) {
		return nil
	}
	if err := e.frames.observe(ctx, model, passedPhoto{path, key}, frame); err != nil {
		return passError{err}
	}
	return nil
}

func (e *embedder) close() error { return errors.Join(e.cacheFiller.close(), e.frames.filler.close()) }
