package features

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// ErrBusy says that another process is adding to a cache.
var ErrBusy = errors.New("another labeler is embedding these images")

// Writer adds rows to a Cache. It is safe for concurrent use.
type Writer struct {
	cache *Cache
	lock  *flock.Flock

	mu        sync.Mutex
	index     *os.File
	committed int // bytes of the cache's index that are on disk
	started   bool
}

// Write takes the right to add rows, or fails with ErrBusy. It catches up with other writers first.
func (c *Cache) Write() (*Writer, error) {
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return nil, err
	}
	w := &Writer{cache: c, lock: flock.New(filepath.Join(c.dir, "lock"))}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%w, into %s", ErrBusy, c.dir)
	}
	if err := w.openIndex(); err != nil {
		return nil, errors.Join(err, w.index.Close(), w.lock.Unlock())
	}
	return w, nil
}

// openIndex drops the hashes of lost rows, before new rows take their places.
func (w *Writer) openIndex() (err error) {
	c := w.cache
	if w.index, err = os.OpenFile(filepath.Join(c.dir, indexName), os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return err
	}
	info, err := w.index.Stat()
	if err := errors.Join(err, c.Reload()); err != nil {
		return err
	}
	w.committed = min(int(info.Size()), len(c.index))
	if err := errors.Join(w.index.Truncate(int64(w.committed)), w.index.Sync()); err != nil {
		return err
	}
	return w.writeManifest(nil)
}

func (w *Writer) writeManifest(finishedRows *int) error {
	c := w.cache
	return manifest{formatVersion, c.origin, c.Shapes(), finishedRows}.write(c.dir)
}

// Append adds the views of an image, unless it has a row already. They can be read at once,
// and survive a crash after Commit.
func (w *Writer) Append(hash Hash, views []Vector) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.cache
	if _, ok := c.Find(hash, ""); ok {
		return nil
	}
	if !w.started {
		if err := w.start(views); err != nil {
			return fmt.Errorf("store features: %w", err)
		}
	}
	for i, col := range c.columns {
		if err := col.write(c.Len(), views[i].Values); err != nil {
			return fmt.Errorf("store features: %w", err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(hash)
	return nil
}

func (w *Writer) start(first []Vector) error {
	c := w.cache
	if c.Len() == 0 {
		var shapes []Shape
		for _, v := range first {
			shapes = append(shapes, Shape{v.Name, len(v.Values)})
		}
		c.mu.Lock()
		c.setShapes(shapes)
		c.mu.Unlock()
	}
	err := w.writeManifest(nil)
	for _, col := range c.columns {
		err = errors.Join(err, col.openForWriting(c.Len()))
	}
	if err != nil {
		return errors.Join(err, w.closeColumns())
	}
	w.started = true
	return nil
}

// Commit makes the rows appended so far durable, and visible to other processes.
func (w *Writer) Commit() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	pending := w.cache.index[w.committed:]
	if !w.started || len(pending) == 0 {
		return nil
	}
	for _, col := range w.cache.columns {
		if err := col.writer.Sync(); err != nil {
			return fmt.Errorf("store features: %w", err)
		}
	}
	if _, err := w.index.WriteAt(pending, int64(w.committed)); err != nil {
		return fmt.Errorf("store features: %w", err)
	}
	w.committed += len(pending)
	return w.index.Sync()
}

// Finish commits, and records that the cache holds every image that was meant for it.
func (w *Writer) Finish() error {
	if err := w.Commit(); err != nil {
		return err
	}
	return w.writeManifest(new(w.cache.Len()))
}

// Close commits, and lets another process write.
func (w *Writer) Close() error {
	return errors.Join(w.Commit(), w.closeColumns(), w.index.Close(), w.lock.Unlock())
}

func (w *Writer) closeColumns() (err error) {
	for _, col := range w.cache.columns {
		if col.writer != nil {
			err, col.writer = errors.Join(err, col.writer.Close()), nil
		}
	}
	return err
}
