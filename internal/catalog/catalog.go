// Package catalog knows a project's items: which files hold them, what they look like, and their features.
//
// A source is all that a file holds, whatever its path and its metadata. An item is a source that is a photo,
// or a part of a source: a frame, a clip or a box. Labels name items, so they follow a file that is moved or
// tagged, and stay behind when it is overwritten.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/sync/singleflight"

	"labeler/internal/bucket"
	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Catalog is safe for concurrent use, and several processes may have one open on the same project.
// It holds nothing that needs closing.
type Catalog struct {
	db      *db.DB
	options Options
	source  imagefile.Source
	// cache is the table of features, unless those were made elsewhere.
	cache *features.Cache
	// noFeatures says why the remembered model or features could not be opened.
	noFeatures error

	changed, rescan chan struct{}
	queue           queue
	scanning        sync.Mutex
	recording       sync.Mutex // held from reading the database, or writing it, until the index agrees
	rendering       singleflight.Group
	rendered        renderCache
	encoders        encoderStore
	words           wordsSwitch
	scales          scaleStore
	fields          fieldStore
	boxes           db.Followed[storedBoxes] // under the recording lock
	films           filmStore
	stacks          stackStore
	// foregrounds is nil if the features come from an unknown encoder, or there are none.
	foregrounds *foregrounds
	// lastCopied is the last file row in the cache's copy of the database's.
	lastCopied int64

	mu    sync.RWMutex
	index *index
	work  workState
}

// Open loads what the database and the features already know. It reads no image and loads no model.
func Open(ctx context.Context, database *db.DB, options Options) (*Catalog, error) {
	given := options.Images != ""
	options, err := options.resolve(ctx, database)
	if err != nil {
		return nil, err
	}
	c := &Catalog{
		db: database, options: options, source: options.source(),
		changed: make(chan struct{}, 1), rescan: make(chan struct{}, 1),
		rendered: newRenderCache(options.CacheDir), work: workState{listedBefore: options.listed},
	}
	var table features.Table
	var opening sync.WaitGroup
	opening.Go(func() { table, c.noFeatures = c.openFeatures() })
	if err = c.loadIndex(ctx); err == nil {
		err = c.refreshBoxes(ctx) // before any item is admitted to the pool
	}
	opening.Wait()
	switch {
	case err != nil:
		return nil, err
	case c.noFeatures == nil:
		c.index.table = table
		c.index.admitAll()
		if mendable, ok := table.(features.Mendable); ok {
			mendable.Mend(c.mendWith(c.poolEmbedder))
		}
	case given:
		return nil, c.noFeatures
	}
	if given {
		if len(c.index.files) == 0 {
			if err := CheckFolder(options.Images); err != nil {
				return nil, err
			}
		}
		if err := options.remember(ctx, database, false); err != nil {
			return nil, err
		}
	}
	if c.foregrounds, err = c.openForegrounds(); err != nil {
		return nil, err
	}
	if err := c.rememberWords(ctx); err != nil {
		return nil, err
	}
	return c, c.applyItemOptions(ctx)
}

// CheckFolder says why images cannot be the folder or the bucket of a new project.
func CheckFolder(images string) error {
	if isBucket(images) {
		return bucket.Check(images)
	}
	info, err := os.Stat(images)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no folder %s", images)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file: give the folder that holds the images", images)
	}
	return err
}

// Location returns the image folder's absolute path, or the bucket's URL.
func (c *Catalog) Location() string { return c.options.Images }

// Changed signals, to one reader, that there are new rows of features, or that images came or went.
func (c *Catalog) Changed() <-chan struct{} { return c.changed }

// Count returns the last id. Ids run from 1, and withdrawn items have them too.
func (c *Catalog) Count() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.index.images)
}

// Image describes an image, from memory.
func (c *Catalog) Image(id question.ImageID) (question.Image, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if !c.index.has(id) {
		return question.Image{}, false
	}
	return c.index.describe(id), true
}

// visitedAtOnce is how many items or files are looked at under one hold of the lock.
const visitedAtOnce = 8192

// visitInTurns calls visit, under the lock, with each number below what count returns. It lets go now and
// then, since a writer that waits for the lock holds up every other reader, and so every annotator.
func (c *Catalog) visitInTurns(count func(*index) int, visit func(x *index, n int)) {
	for n, more := 0, true; more; {
		c.mu.RLock()
		all := count(c.index)
		for end := min(n+visitedAtOnce, all); n < end; n++ {
			visit(c.index, n)
		}
		more = n < all
		c.mu.RUnlock()
	}
}

func (x *index) fileCount() int { return len(x.files) }

func (x *index) itemCount() int { return len(x.images) }

// signal never blocks: one pending signal stands for any number.
func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}
