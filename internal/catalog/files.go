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
	return c.FilesOf(func(schema.ImageID) bool { return true })
}

// FilesOf is Files without the images that are not wanted, which spares sorting them. wanted must not call the catalog.
func (c *Catalog) FilesOf(wanted func(schema.ImageID) bool) iter.Seq[schema.File] {
	c.mu.RLock()
	x := c.index
	var files []schema.File
	for n := range x.files {
		f := &x.files[n]
		wasLast := f.image != 0 && x.images[f.image-1].file == int32(n)
		if (f.state == holding || wasLast) && wanted(schema.ImageID(f.image)) {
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
