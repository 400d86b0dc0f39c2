package catalog

import (
	"context"
	"slices"

	"labeler/internal/features"
)

// Check looks at the folder, and reads as little of it as it must to know which file holds each labelled item now.
// Whatever names files to a user calls it first. It loads no encoder, and may run beside Run.
func (c *Catalog) Check(ctx context.Context) error {
	if err := c.Scan(ctx); err != nil {
		return err
	}
	labelled, err := c.labelledSources(ctx)
	if err != nil {
		return err
	}
	err = c.identify(ctx, c.filesWhere(func(x *index, f *fileEntry) bool {
		return f.state == holding && labelled[f.image] && (f.stale || x.item(f.image).picture == features.Hash{})
	}))
	sizes := c.sizesOfLost(labelled)
	if err != nil || len(sizes) == 0 {
		return err
	}
	// A file that has only been moved is as long as it was. Only if those do not turn up are all others read.
	unknown := func(_ *index, f *fileEntry) bool { return f.state == unread || (f.stale && f.state != gone) }
	if !isBucket(c.options.Images) {
		err := c.identify(ctx, slices.DeleteFunc(c.filesWhere(unknown), func(n int32) bool { return !sizes[c.sizeNow(ctx, n)] }))
		if err != nil || len(c.sizesOfLost(labelled)) == 0 {
			return err
		}
	}
	return c.identify(ctx, c.filesWhere(unknown))
}

// IdentifyAll reads, without the encoder, every file that the last scan found new or changed.
func (c *Catalog) IdentifyAll(ctx context.Context) error {
	return c.identify(ctx, c.filesWhere(func(x *index, f *fileEntry) bool {
		return f.state == unread || (f.stale && f.state != gone) || (f.state == holding && x.item(f.image).picture == features.Hash{})
	}))
}

func (c *Catalog) labelledSources(ctx context.Context) (map[int32]bool, error) {
	ids, err := c.db.LabelledImages(ctx)
	c.mu.RLock()
	defer c.mu.RUnlock()
	sources := make(map[int32]bool, len(ids))
	for _, id := range ids {
		if c.index.has(id) {
			sources[int32(c.index.partOf(int32(id)).Source)] = true
		}
	}
	return sources, err
}

func (c *Catalog) filesWhere(wanted func(*index, *fileEntry) bool) (files []int32) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for n := range c.index.files {
		if wanted(c.index, &c.index.files[n]) {
			files = append(files, int32(n))
		}
	}
	return files
}

// sizesOfLost has an entry for each of the sources that no file holds: the size that its file had, if that is known.
func (c *Catalog) sizesOfLost(sources map[int32]bool) map[int64]bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	sizes := map[int64]bool{}
	for id := range sources {
		if !c.index.item(id).present {
			sizes[c.index.lastSizes[id]] = true
		}
	}
	return sizes
}

// sizeNow returns goneSize for a file that cannot be opened.
func (c *Catalog) sizeNow(ctx context.Context, n int32) int64 {
	file, stamp, err := c.source.Open(ctx, c.file(n).path)
	if err != nil {
		return goneSize
	}
	file.Close()
	return stamp.Size
}

// Identify gives ids to those of the paths that Scan found new or changed, without the encoder.
// Files then shows them. Paths that Scan did not find are ignored.
func (c *Catalog) Identify(ctx context.Context, paths []string) error {
	var files []int32
	c.mu.RLock()
	for _, path := range paths {
		if n, ok := c.index.fileNamed(path); ok {
			files = append(files, n)
		}
	}
	c.mu.RUnlock()
	return c.identify(ctx, files)
}

func (c *Catalog) identify(ctx context.Context, files []int32) error {
	if len(files) == 0 {
		return nil
	}
	p := &pass{catalog: c, queue: &queue{others: files}}
	return p.read(ctx, func(context.Context) error { return nil })
}

// hurryUpgrade puts first the labelled files that format 1 knew by their bytes alone, before anyone can tag them.
func (p *pass) hurryUpgrade(ctx context.Context) error {
	c := p.catalog
	files := c.filesWhere(func(x *index, f *fileEntry) bool {
		return f.state == holding && x.item(f.image).picture == features.Hash{}
	})
	if len(files) == 0 {
		return nil
	}
	labelled, err := c.labelledSources(ctx)
	for _, n := range files {
		if labelled[c.file(n).image] {
			p.queue.addUrgent(n)
		}
	}
	return err
}
