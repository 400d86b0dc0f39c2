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
	// imported holds the rows of shards that have the layer. It may be nil.
	imported features.Table
	embed    EmbedFunc
}

// openLayer reads the rows that the project has of that origin. Among a run's shards, the layer's lie in a folder of that name.
func (c *Catalog) openLayer(name string, origin features.Origin, embed EmbedFunc) (l *Layer, err error) {
	o := c.options
	l = &Layer{catalog: c, embed: embed}
	dir := c.layerDir(origin)
	if o.ShardDir != "" {
		dir = filepath.Join(filepath.Dir(o.ShardDir), name, filepath.Base(o.ShardDir))
	}
	if shards := filepath.Join(o.Features, name); o.Features != "" && exists(shards) {
		if l.imported, err = features.OpenShardsOf(shards, origin); err != nil {
			return nil, err
		}
	}
	if l.cache, err = o.openCache(dir, origin); err != nil {
		return nil, err
	}
	l.cache.Mend(c.mendWith(func(features.Origin) EmbedFunc { return embed }))
	return l, nil
}

// finishShard records that a shard's rows are whole.
func (l *Layer) finishShard() error {
	writer, err := l.cache.Write()
	if err != nil {
		return err
	}
	return errors.Join(writer.Finish(), writer.Close())
}

func (c *Catalog) layerDir(origin features.Origin) string {
	return filepath.Join(c.options.CacheDir, "features", origin.Model+"-"+origin.Precision)
}

// Shapes lists the views. A layer with no rows may have none yet.
func (l *Layer) Shapes() []features.Shape {
	if l.imported != nil && len(l.imported.Shapes()) > 0 {
		return l.imported.Shapes()
	}
	return l.cache.Shapes()
}

func (l *Layer) find(id question.ImageID) (table features.Table, row int, ok bool) {
	key := l.catalog.Key(id)
	if l.imported != nil {
		if row, ok := l.imported.Find(key, ""); ok {
			return l.imported, row, true
		}
	}
	row, ok = l.cache.Find(key, "")
	return l.cache, row, ok
}

// Has says whether an item has its row yet.
func (l *Layer) Has(id question.ImageID) bool {
	_, _, ok := l.find(id)
	return ok
}

// Row returns one view of an item, or nil if it has no row yet.
func (l *Layer) Row(id question.ImageID, view int) []float32 {
	table, row, ok := l.find(id)
	if !ok {
		return nil
	}
	return table.Row(view, row)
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
