package catalog

import (
	"context"
	"errors"
	"image"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"labeler/internal/cores"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Picture returns an item's picture, from a file that is checked to hold it still.
// Its Resized is much quicker on a large photo than resizing what Open returns.
func (c *Catalog) Picture(ctx context.Context, id question.ImageID) (*imagefile.Picture, error) {
	item, err := c.stored(id)
	if err != nil {
		return nil, err
	}
	return c.PartPicture(ctx, item.Source, item.Part)
}

// PartPicture returns the picture of any part of a source, whether or not that part is an item.
func (c *Catalog) PartPicture(ctx context.Context, source question.ImageID, part question.Part) (picture *imagefile.Picture, err error) {
	opened, err := c.openSource(ctx, source)
	if err != nil {
		return nil, err
	}
	err = eachPicture(ctx, opened, []question.Part{part}, func(_ int, found *imagefile.Picture) error {
		picture = found
		return nil
	})
	if err == nil && picture == nil {
		err = question.Errorf(question.NotFound, "the file of image %d has no such part", source)
	}
	return picture, err
}

// Open returns an item upright, in sRGB and at full size.
func (c *Catalog) Open(ctx context.Context, id question.ImageID) (*image.NRGBA, error) {
	picture, err := c.Picture(ctx, id)
	if err != nil {
		return nil, err
	}
	return picture.Decode(ctx)
}

// EachPicture calls visit with the pictures of items, on all cores and at the caller's priority. Items that follow
// one another in a file share its reading. Those that cannot be read are left out; an error from visit ends the work.
func (c *Catalog) EachPicture(ctx context.Context, ids []question.ImageID, visit func(question.Image, *imagefile.Picture) error) error {
	group, ctx := errgroup.WithContext(ctx)
	lots := make(chan []question.Image)
	for range cores.Count() {
		group.Go(cores.AtThisPriority(func() error {
			for lot := range lots {
				if err := c.visitLot(ctx, lot, visit); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	group.Go(func() error {
		defer close(lots)
		for len(ids) > 0 {
			lot := c.firstLot(ids)
			ids = ids[len(lot):]
			select {
			case lots <- lot:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

// firstLot returns the first of the items, and up to partsAtOnce in all of those after it in the same source.
func (c *Catalog) firstLot(ids []question.ImageID) (lot []question.Image) {
	for _, id := range ids[:min(len(ids), partsAtOnce)] {
		item, _ := c.Image(id)
		if len(lot) > 0 && item.Source != lot[0].Source {
			break
		}
		lot = append(lot, item)
	}
	return lot
}

func (c *Catalog) visitLot(ctx context.Context, lot []question.Image, visit func(question.Image, *imagefile.Picture) error) (stopped error) {
	opened, err := c.openSource(ctx, lot[0].Source)
	if err != nil {
		return ctx.Err()
	}
	parts := make([]question.Part, len(lot))
	for i, item := range lot {
		parts[i] = item.Part
	}
	_ = eachPicture(ctx, opened, parts, func(i int, picture *imagefile.Picture) error {
		stopped = visit(lot[i], picture)
		return stopped
	})
	return stopped
}

// ReadFile returns the bytes of a photo's or a clip's file, metadata and all, for an admin's export.
// Another part, which has no file of its own, is given as a PNG.
func (c *Catalog) ReadFile(ctx context.Context, id question.ImageID) ([]byte, error) {
	item, err := c.stored(id)
	if err != nil {
		return nil, err
	}
	if item.Kind == question.Clip && !item.IsBox() {
		return c.clipFile(ctx, item.Source)
	}
	if item.Source != id || item.IsNumbered() {
		return c.render(ctx, item, Full)
	}
	opened, err := c.openSource(ctx, id)
	if err != nil {
		return nil, err
	}
	if photo, ok := opened.(*photoFile); ok {
		return photo.data, nil
	}
	return nil, question.Errorf(question.NotFound, "%s is not a photo", item.Path)
}

func (c *Catalog) stored(id question.ImageID) (question.Image, error) {
	item, ok := c.Image(id)
	if !ok || item.Path == "" {
		return item, question.Errorf(question.NotFound, "there is no image %d", id)
	}
	return item, nil
}

// Key returns the hash under which an item's features are stored. It changes if the picture is turned.
func (c *Catalog) Key(id question.ImageID) (key features.Hash) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.index.has(id) {
		key = c.index.item(int32(id)).hash
	}
	return key
}

// openSource opens the file of a source, and has it looked at again if it holds something else.
func (c *Catalog) openSource(ctx context.Context, id question.ImageID) (media, error) {
	described, err := c.stored(id)
	if err != nil {
		return nil, err
	}
	path := described.Path
	open := mediumFor(path)
	if open == nil {
		return nil, question.Errorf(question.NotFound, "%s cannot be shown: %s", path, problemWithName(path))
	}
	c.mu.RLock()
	source := *c.index.sourceOf(int32(id))
	c.mu.RUnlock()
	if stack, ok := c.unchangedStack(ctx, source); ok {
		return stack, nil
	}
	opened, _, err := open(ctx, c, path)
	switch {
	case err == nil && holds(ctx, opened, source):
		return opened, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case c.Progress().Unreachable:
		return nil, question.Errorf(question.Unavailable, "the image folder cannot be reached: is its drive mounted?")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, question.Errorf(question.Unavailable, "%s cannot be read: %s", path, reason(err))
	}
	if source.present {
		c.mu.Lock()
		c.index.files[source.file].stale = true // even if its stamp is the same
		c.mu.Unlock()
		c.Rescan()
	}
	return nil, question.Errorf(question.NotFound, "%s has been moved, deleted or overwritten", path)
}

func holds(ctx context.Context, opened media, source item) bool {
	if opened.hash() == source.hash {
		return true
	}
	found, err := opened.describe(ctx)
	return err == nil && source.picture != features.Hash{} && found.picture == source.picture && found.orientation == int(source.orientation)
}
