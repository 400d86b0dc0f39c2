package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"labeler/internal/db"
	"labeler/internal/features"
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
}

// Refresh takes in the files and images that other processes have identified.
func (c *Catalog) Refresh(ctx context.Context) error {
	c.recording.Lock()
	defer c.recording.Unlock()
	return c.catchUp(ctx)
}

func (c *Catalog) catchUp(ctx context.Context) error {
	c.mu.RLock()
	image, file := question.ImageID(len(c.index.images)), c.index.lastRecord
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
				x.apply(rows)
				for _, s := range batch {
					x.files[s.file].stale = false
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

// rowsFor returns the rows that would store what is new in sightings, and the rows that these make needless.
func (c *Catalog) rowsFor(sightings []sighting) (rows db.Sightings, replaced []int64) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	added := map[features.Hash]int32{}
	for _, s := range sightings {
		f := &x.files[s.file]
		id := max(x.byHash[s.content.Hash], added[s.content.Hash])
		if s.stamp.Size == goneSize {
			id = f.image
		} else if id == 0 && s.problem == "" {
			id = int32(len(x.images) + len(rows.Images) + 1)
			added[s.content.Hash] = id
			s.content.ID, s.content.Draw = question.ImageID(id), draw(c.options.Seed, f.path)
			rows.Images = append(rows.Images, s.content)
		}
		if f.state != unread && f.stamp == s.stamp && f.image == id && x.problems[s.file] == s.problem {
			continue
		}
		if f.record != 0 && (f.image == id || f.image == 0) {
			replaced = append(replaced, f.record)
		}
		rows.Files = append(rows.Files, db.FileRow{
			ID: x.lastRecord + int64(len(rows.Files)) + 1, Path: f.path,
			Size: s.stamp.Size, Modified: s.stamp.Modified, Image: question.ImageID(id), Problem: s.problem,
		})
	}
	return rows, replaced
}

// draw is uniform in [0, 1), and independent of the order in which images are read.
func draw(seed uint64, path string) float64 {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), path...))
	return float64(binary.LittleEndian.Uint64(sum[:])>>11) / (1 << 53)
}
