package catalog

import (
	"cmp"
	"iter"
	"slices"

	"labeler/internal/schema"
)

// Files lists, in path order, each file that holds an image or is unread (its Image is then 0), and the
// last path of each missing image. A changed image is not listed, since its path now holds another.
func (c *Catalog) Files() iter.Seq[schema.File] {
	c.mu.RLock()
	x := c.index
	files := make([]schema.File, 0, len(x.files))
	for n := range x.files {
		f := &x.files[n]
		wasLast := f.image != 0 && x.images[f.image-1].file == int32(n)
		if f.state == holding || wasLast {
			files = append(files, schema.File{Path: f.path, Image: schema.ImageID(f.image)})
		} else if f.state == unread {
			files = append(files, schema.File{Path: f.path})
		}
	}
	c.mu.RUnlock()
	slices.SortFunc(files, func(a, b schema.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Values(files)
}

// Missing lists the images that no file holds any more.
func (c *Catalog) Missing() []schema.ImageID {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	ids := make([]schema.ImageID, 0, len(x.images)-x.present)
	for i := 0; len(ids) < cap(ids); i++ {
		if !x.images[i].present {
			ids = append(ids, schema.ImageID(i+1))
		}
	}
	return ids
}
