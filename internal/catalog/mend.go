package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// mendWith returns the function that makes a damaged row again, from the picture of its item.
func (c *Catalog) mendWith(embedFor func(features.Origin) EmbedFunc) features.MendFunc {
	var warning sync.Once
	return func(key features.Hash, origin features.Origin) []features.Vector {
		warning.Do(func() { slog.Warn("some stored features are damaged; they are made again as they are needed") })
		item, ok := c.itemWithKey(key)
		if !ok || item.Missing && !item.Withdrawn {
			return nil
		}
		// Whoever reads a row has no way to give up.
		ctx := context.Background()
		picture, err := c.Picture(ctx, item.ID)
		var views []features.Vector
		if err == nil {
			views, err = embedFor(origin)(ctx, item, picture)
		}
		if err != nil {
			c.setWork(func(w *workState) {
				w.unmended = fmt.Errorf("the stored features of %s are damaged, and cannot be made again: %w", item.Name(), err)
			})
		}
		return views
	}
}

// Unmended returns an error if damaged features had to be used, so that no prediction can be trusted.
func (c *Catalog) Unmended() error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.work.unmended
}

func (c *Catalog) itemWithKey(key features.Hash) (question.Image, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	if id := x.sourceWithHash(key); id != 0 {
		return x.describe(question.ImageID(id)), true
	}
	for id := int32(1); int(id) <= len(x.images); id++ {
		part := x.partOf(id)
		if alias, ok := x.aliases[int32(part.Source)]; x.item(id).hash == key || (ok && keyOf(alias, part.Part) == key) {
			return x.describe(question.ImageID(id)), true
		}
	}
	return question.Image{}, false
}

// poolEmbedder returns the EmbedFunc of the pool's own rows.
func (c *Catalog) poolEmbedder(origin features.Origin) EmbedFunc {
	return func(ctx context.Context, _ question.Image, picture *imagefile.Picture) ([]features.Vector, error) {
		if id, err := encoder.ID(c.options.Model); err != nil || id != origin.Model {
			return nil, fmt.Errorf("they were made by %s, which --model does not name", origin.Model)
		}
		model, err := c.encoder(ctx, precisions[origin.Precision])
		if err != nil {
			return nil, err
		}
		return features.Embed(ctx, model, picture)
	}
}
