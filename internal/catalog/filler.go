package catalog

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/features"
)

// commitEvery bounds the embedding that a crash can undo.
const commitEvery = 2 * time.Second

// cacheFiller adds rows to a cache, which it locks only if it must. It is safe for concurrent use.
type cacheFiller struct {
	cache *features.Cache
	// reloaded, if set, is called when the cache may have gained rows from another process.
	reloaded func() error

	locking sync.Mutex
	writer  atomic.Pointer[features.Writer]
	// committed is in Unix nanoseconds.
	committed atomic.Int64
}

// writerFor returns nil if the cache has the row. While another process is embedding,
// it waits for that row or for its turn.
func (f *cacheFiller) writerFor(ctx context.Context, key features.Hash) (*features.Writer, error) {
	f.locking.Lock()
	defer f.locking.Unlock()
	for {
		if _, ok := f.cache.Find(key, ""); ok {
			return nil, nil
		}
		if writer := f.writer.Load(); writer != nil {
			return writer, nil
		}
		writer, err := f.cache.Write()
		if errors.Is(err, features.ErrBusy) {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(refreshEvery):
			}
			err = f.cache.Reload()
		}
		f.writer.Store(writer)
		if err == nil && f.reloaded != nil {
			err = f.reloaded()
		}
		if err != nil {
			return nil, err
		}
	}
}

func (f *cacheFiller) commitIfDue() error {
	writer := f.writer.Load()
	last := f.committed.Load()
	now := time.Now().UnixNano()
	if writer == nil || time.Duration(now-last).Abs() < commitEvery || !f.committed.CompareAndSwap(last, now) {
		return nil
	}
	return writer.Commit()
}

func (f *cacheFiller) close() error {
	if writer := f.writer.Load(); writer != nil {
		return writer.Close()
	}
	return nil
}
