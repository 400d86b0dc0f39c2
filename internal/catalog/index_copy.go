package catalog

import (
	"context"
	"log/slog"
	"path/filepath"

	"labeler/internal/db"
	"labeler/internal/question"
)

// mostUncopied is the number of file rows beyond the cache's copy that calls for a new one.
var mostUncopied int64 = 20_000

func (c *Catalog) copyPath() string { return filepath.Join(c.options.CacheDir, "images") }

// loadIndex folds the cache's copy of the database's rows, if there is one, and then the later rows.
func (c *Catalog) loadIndex(ctx context.Context) error {
	// Without the copy, all rows are later ones.
	_ = c.db.ReadCopiedSightings(ctx, c.copyPath(),
		func(counts db.SightingCounts) { c.index = newIndex(counts) },
		func(rows db.Sightings) { c.index.apply(rows) })
	var lastImage question.ImageID
	if c.index != nil {
		lastImage = question.ImageID(len(c.index.images))
		c.lastCopied = c.index.lastRecord
	}
	later, err := c.db.SightingsSince(ctx, lastImage, c.lastCopied)
	if c.index == nil {
		c.index = newIndex(db.SightingCounts{Images: len(later.Images), Parts: len(later.Parts), Files: len(later.Files)})
	}
	if err == nil {
		c.index.apply(later)
	}
	return err
}

// renewCopy writes the copy again if it is far behind. Only Run's goroutine, or Sync's, calls it.
func (c *Catalog) renewCopy(ctx context.Context) {
	c.mu.RLock()
	lastRecord := c.index.lastRecord
	c.mu.RUnlock()
	if lastRecord-c.lastCopied <= mostUncopied || c.options.CacheDir == "" || c.options.MayNotStore {
		return
	}
	// After a failure too, the next try waits for as many more rows.
	c.lastCopied = lastRecord
	if err := c.db.CopySightings(ctx, c.copyPath()); err != nil && ctx.Err() == nil {
		slog.Warn("the list of images is not kept in the cache, so the next start will be slower", "error", err)
	}
}
