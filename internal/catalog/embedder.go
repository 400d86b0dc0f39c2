package catalog

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/imagefile"
)

// commitEvery bounds the embedding that a crash can undo.
const commitEvery = 2 * time.Second

// modelError says that there is no encoder to be had.
type modelError struct{ error }

// decodeError is the fault of one file.
type decodeError struct{ error }

// embedder fills the cache during one pass. It loads the model and locks the cache only if it must.
type embedder struct {
	catalog   *Catalog
	model     func() (*encoder.Model, error)
	locking   sync.Mutex
	writer    atomic.Pointer[features.Writer]
	committed time.Time
}

func newEmbedder(ctx context.Context, c *Catalog) *embedder {
	return &embedder{catalog: c, model: sync.OnceValues(func() (*encoder.Model, error) {
		return c.loadEncoder(ctx, precisions[c.cache.Origin().Precision])
	})}
}

// LoadEncoder loads the project's model at its quickest, for work other than embedding.
func (c *Catalog) LoadEncoder(ctx context.Context) (*encoder.Model, error) {
	return c.loadEncoder(ctx, encoder.Int8)
}

func (c *Catalog) loadEncoder(ctx context.Context, precision encoder.Precision) (*encoder.Model, error) {
	dir, err := encoder.Locate(ctx, c.options.Model, c.options.Log)
	if err != nil {
		return nil, err
	}
	return encoder.Load(dir, precision)
}

// embed sees to it that the cache has a row for a content.
func (e *embedder) embed(ctx context.Context, hash features.Hash, picture *imagefile.Picture) error {
	writer, err := e.writerFor(ctx, hash)
	if writer == nil {
		return err
	}
	model, err := e.model()
	if err != nil {
		return modelError{err}
	}
	views, err := features.Embed(ctx, model, picture)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return decodeError{err}
	}
	return writer.Append(hash, views)
}

// writerFor returns nil if the cache has the row. While another process is embedding,
// it waits for that row or for its turn, and the pool grows with the other's work.
func (e *embedder) writerFor(ctx context.Context, hash features.Hash) (*features.Writer, error) {
	c := e.catalog
	e.locking.Lock()
	defer e.locking.Unlock()
	for {
		if _, ok := c.cache.Find(hash, ""); ok {
			return nil, nil
		}
		if writer := e.writer.Load(); writer != nil {
			return writer, nil
		}
		writer, err := c.cache.Write()
		if errors.Is(err, features.ErrBusy) {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(refreshEvery):
			}
			err = errors.Join(c.cache.Reload(), c.Refresh(ctx))
		}
		if err != nil {
			return nil, err
		}
		e.writer.Store(writer)
		c.change((*index).admitAll)
	}
}

func (e *embedder) commitIfDue() error {
	writer := e.writer.Load()
	if writer == nil || time.Since(e.committed) < commitEvery {
		return nil
	}
	e.committed = time.Now()
	return writer.Commit()
}

func (e *embedder) close() error {
	if writer := e.writer.Load(); writer != nil {
		return writer.Close()
	}
	return nil
}
