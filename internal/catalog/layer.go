package catalog

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// EmbedFunc describes an item's picture by one or more views, or by none to leave it without a row.
// It is called from several goroutines at once.
type EmbedFunc func(ctx context.Context, item question.Image, picture *imagefile.Picture) ([]features.Vector, error)

// Layer is features beside the pool's own, such as those of a second encoder. It has a cache of its own,
// and items get their rows whenever Fill reaches them. It is safe for concurrent use.
type Layer struct {
	catalog *Catalog
	cache   *features.Cache
	embed   EmbedFunc
}

// OpenLayer reads the rows that the project's cache has of that origin.
func (c *Catalog) OpenLayer(origin features.Origin, embed EmbedFunc) (*Layer, error) {
	cache, err := c.options.openCache(c.layerDir(origin), origin)
	cache.Mend(c.mendWith(func(features.Origin) EmbedFunc { return embed }))
	return &Layer{catalog: c, cache: cache, embed: embed}, err
}

func (c *Catalog) layerDir(origin features.Origin) string {
	return filepath.Join(c.options.CacheDir, "features", origin.Model+"-"+origin.Precision)
}

// Shapes lists the views. A layer with no rows may have none yet.
func (l *Layer) Shapes() []features.Shape { return l.cache.Shapes() }

// Has says whether an item has its row yet.
func (l *Layer) Has(id question.ImageID) bool {
	_, ok := l.cache.Find(l.catalog.Key(id), "")
	return ok
}

// Row returns one view of an item, or nil if it has no row yet.
func (l *Layer) Row(id question.ImageID, view int) []float32 {
	row, ok := l.cache.Find(l.catalog.Key(id), "")
	if !ok {
		return nil
	}
	return l.cache.Row(view, row)
}

// Fill embeds those of the items that have no row, in their order, on all cores and at the caller's priority.
// Items whose files cannot be read stay without. An error from the layer's EmbedFunc ends the work.
func (l *Layer) Fill(ctx context.Context, ids []question.ImageID) (err error) {
	filler := &cacheFiller{cache: l.cache}
	defer func() { err = errors.Join(err, filler.close()) }()
	lacking := slices.DeleteFunc(slices.Clone(ids), l.Has)
	return l.catalog.EachPicture(ctx, lacking, func(item question.Image, picture *imagefile.Picture) error {
		key := l.catalog.Key(item.ID)
		writer, err := filler.writerFor(ctx, key)
		if writer == nil {
			return err
		}
		views, err := l.embed(ctx, item, picture)
		if err != nil || views == nil {
			return err
		}
		if err := writer.Append(key, views); err != nil {
			return err
		}
		return filler.commitIfDue()
	})
}
