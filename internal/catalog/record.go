package catalog

import (
	"context"
	"errors"
	"slices"

	"labeler/internal/db"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// recordBatch keeps a transaction short, since labels wait behind it.
const recordBatch = 500

// sighting is what a look at one file found.
type sighting struct {
	file    int32
	stamp   imagefile.Stamp
	problem string
	// content has a hash if the file was read, and the rest if it is an image.
	content db.ImageRow
	parts   []db.PartRow
	// detections were awaiting the file. listsAllBoxes says that parts has them, in place of any earlier boxes.
	detections    db.Detections
	listsAllBoxes bool
	// recalled says that it comes from the index, and the file was not looked at.
	recalled bool
}

// Refresh takes in the files, items and fields that other processes have stored.
func (c *Catalog) Refresh(ctx context.Context) error {
	c.recording.Lock()
	defer c.recording.Unlock()
	return errors.Join(c.catchUp(ctx), c.refreshFields(ctx), c.refreshBoxes(ctx), c.RefreshVideos(ctx))
}

func (c *Catalog) catchUp(ctx context.Context) error {
	c.mu.RLock()
	image := question.ImageID(len(c.index.images))
	file := c.index.lastRecord
	c.mu.RUnlock()
	news, err := c.db.SightingsSince(ctx, image, file)
	if err == nil && len(news.Files) > 0 {
		c.change(func(x *index) { x.apply(news) })
	}
	return err
}

// change edits the index and tells the reader of Changed.
func (c *Catalog) change(edit func(*index)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit(c.index)
	signal(c.changed)
}

// record stores sightings, and then shows them in the index.
func (c *Catalog) record(ctx context.Context, sightings []sighting) error {
	for batch := range slices.Chunk(sightings, recordBatch) {
		if err := c.recordAtOnce(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) recordAtOnce(ctx context.Context, batch []sighting) error {
	c.recording.Lock()
	defer c.recording.Unlock()
	for {
		rows, replaced := c.rowsFor(batch)
		var err error
		if len(rows.Files) > 0 {
			err = c.db.AddSightings(ctx, rows, replaced)
		}
		if err == nil {
			c.change(func(x *index) {
				stale := make([]bool, len(batch))
				for i, s := range batch {
					stale[i] = s.recalled && x.files[s.file].stale
				}
				x.apply(rows)
				for i, s := range batch {
					x.files[s.file].stale = stale[i]
					x.admit(s.file)
				}
			})
			return nil
		}
		if errors.Is(err, db.ErrBehind) {
			err = c.catchUp(ctx)
		}
		if err != nil {
			return err
		}
	}
}
