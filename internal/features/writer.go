package features

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"labeler/internal/simd"
)

// ErrBusy says that another process is adding to a cache.
var ErrBusy = errors.New("another labeler is embedding these images")

// Writer adds rows to a Cache. It is safe for concurrent use.
type Writer struct {
	cache *Cache

	// The rest is under the cache's loading lock.
	lock             *flock.Flock
	views            []*os.File
	index, checksums *os.File
	// hashes and sums are those of the rows that await a commit.
	hashes []Hash
	sums   []uint32
	// spilling says that the directory has failed, and rows stay in memory.
	spilling bool
}

// Write takes the right to add rows, or fails with ErrBusy. It catches up with other writers
// first, and saves the rows that the directory has lost but this process still has.
func (c *Cache) Write() (*Writer, error) {
	w := &Writer{cache: c}
	if err := w.do(w.start); err != nil {
		return nil, errors.Join(err, w.release())
	}
	return w, nil
}

// do runs one step, unless rows stay in memory.
func (w *Writer) do(step func() error) error {
	w.cache.loading.Lock()
	defer w.cache.loading.Unlock()
	if w.spilling {
		return nil
	}
	err := step()
	if err == nil || errors.Is(err, ErrBusy) {
		return err
	}
	if w.spilling = w.cache.spills; w.spilling {
		return nil
	}
	return fmt.Errorf("store features: %w", err)
}

func (w *Writer) start() error {
	c := w.cache
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%w, into %s", ErrBusy, c.dir)
	}
	w.lock = lock
	if err := c.reload(); err != nil {
		return err
	}
	if c.current == nil {
		// Whatever is there must not pass for rows of the manifest that follows.
		if err := os.Remove(filepath.Join(c.dir, indexName)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	if err := w.writeManifest(nil); err != nil {
		return err
	}
	return w.saveRest()
}

func (w *Writer) writeManifest(finishedRows *int) error {
	c := w.cache
	return manifest{formatVersion, c.origin, c.Shapes(), finishedRows}.write(c.dir)
}

// openFiles prepares for the first row that this writer adds.
func (w *Writer) openFiles() (err error) {
	c := w.cache
	s := c.current
	if s == nil {
		s = &store{dir: c.dir, shapes: c.Shapes()}
	}
	open := func(path string) *os.File {
		if s.rows == 0 {
			_ = os.Remove(path) // others may still be reading it
		}
		file, failure := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		err = errors.Join(err, failure)
		return file
	}
	w.index = open(filepath.Join(c.dir, indexName))
	w.checksums = open(filepath.Join(c.dir, checksumsName))
	for _, view := range s.shapes {
		w.views = append(w.views, open(viewPath(c.dir, view)))
	}
	if err == nil {
		// The hashes of lost rows go, before new rows take their places.
		err = errors.Join(w.index.Truncate(int64(s.committed*hashSize)), w.index.Sync(), w.writeManifest(nil))
	}
	if err == nil && s.views == nil {
		err = s.holdOpen()
	}
	if err != nil {
		return errors.Join(err, w.closeFiles())
	}
	c.current = s
	return nil
}

// Append adds the views of an image, unless it has a row already. They can be read at once,
// and survive a crash after Commit.
func (w *Writer) Append(hash Hash, views []Vector) error {
	if _, ok := w.cache.Find(hash, ""); ok {
		return nil
	}
	if !w.cache.keep(hash, views) {
		return fmt.Errorf("the features in %s have other views than these: delete that directory", w.cache.dir)
	}
	return w.do(func() error {
		// Files that are open take rows whatever has become of the directory, until the next commit.
		if w.views == nil || w.cache.current == nil {
			if err := w.restartIfLost(); err != nil {
				return err
			}
		}
		return w.saveRest()
	})
}

// restartIfLost starts anew if the directory has been deleted or damaged.
func (w *Writer) restartIfLost() error {
	s := w.cache.current
	sound := (s == nil && w.views == nil) || (s != nil && s.isIntact())
	if w.lock != nil && sound {
		if _, err := os.Stat(w.lock.Path()); err == nil {
			return nil
		}
	}
	if err := w.releaseLocked(); err != nil {
		return err
	}
	return w.start()
}

// saveRest writes the rows that are in memory alone, or in files that the directory no longer has.
func (w *Writer) saveRest() error {
	c := w.cache
	c.mu.RLock()
	rows := slices.Sorted(maps.Keys(c.unsaved))
	if c.strays {
		for row, e := range c.entries {
			if e.store != nil && e.store != c.current && !e.rotten {
				rows = append(rows, int32(row))
			}
		}
	}
	c.mu.RUnlock()
	for _, row := range rows {
		if err := w.save(int(row)); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.strays = false
	return nil
}

func (w *Writer) save(row int) error {
	c := w.cache
	views := c.readAll(row)
	if views == nil {
		return nil // it is mended when it is next read
	}
	if w.views == nil {
		if err := w.openFiles(); err != nil {
			return err
		}
	}
	s := c.current
	for view, file := range w.views {
		if _, err := file.WriteAt(simd.Bytes(views[view].Values), s.offset(view, s.rows)); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	hash := c.entries[row].hash
	sums := slices.Clone(c.sums[row*len(views):][:len(views)])
	c.put(entry{hash: hash, store: s, row: int32(s.rows)}, sums)
	s.rows++
	w.hashes = append(w.hashes, hash)
	w.sums = append(w.sums, sums...)
	return nil
}

// Commit makes the rows appended so far durable, and visible to other processes.
func (w *Writer) Commit() error { return w.do(w.commit) }

func (w *Writer) commit() error {
	c := w.cache
	if err := w.restartIfLost(); err != nil {
		return err
	}
	if err := w.saveRest(); err != nil || len(w.hashes) == 0 {
		return err
	}
	s := c.current
	if _, err := w.checksums.WriteAt(simd.Bytes(w.sums), int64(s.committed*len(s.shapes)*crc32.Size)); err != nil {
		return err
	}
	for _, file := range append(slices.Clone(w.views), w.checksums) {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	if _, err := w.index.WriteAt(simd.Bytes(w.hashes), int64(s.committed*hashSize)); err != nil {
		return err
	}
	s.committed = s.rows
	w.hashes = nil
	w.sums = nil
	return w.index.Sync()
}

// Finish commits, and records that the cache holds every image that was meant for it.
func (w *Writer) Finish() error {
	return w.do(func() error {
		if err := w.commit(); err != nil {
			return err
		}
		return w.writeManifest(new(w.cache.Len()))
	})
}

// Close commits, and lets another process write.
func (w *Writer) Close() error { return errors.Join(w.Commit(), w.release()) }

func (w *Writer) release() error {
	w.cache.loading.Lock()
	defer w.cache.loading.Unlock()
	return w.releaseLocked()
}

func (w *Writer) releaseLocked() error {
	if len(w.hashes) > 0 {
		w.cache.abandonStore() // its index lacks those rows, so the next writer takes their places
	}
	w.hashes = nil
	w.sums = nil
	err := w.closeFiles()
	if w.lock != nil {
		err = errors.Join(err, w.lock.Unlock())
		w.lock = nil
	}
	return err
}

func (w *Writer) closeFiles() (err error) {
	for _, file := range append(w.views, w.index, w.checksums) {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	w.views = nil
	w.index = nil
	w.checksums = nil
	return err
}
