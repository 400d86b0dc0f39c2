package catalog

import (
	"cmp"
	"iter"
	"slices"

	"labeler/internal/question"
)

// Files lists, in path order, each file that holds an image or is unread (its Image is then 0), and the
// last path of each missing image. A changed image is not listed, since its path now holds another.
func (c *Catalog) Files() iter.Seq[question.File] {
	return c.FilesOf(func(question.ImageID) bool { return true })
}

// FilesOf is Files without the images that are not wanted, which spares sorting them. wanted must not call the catalog.
func (c *Catalog) FilesOf(wanted func(question.ImageID) bool) iter.Seq[question.File] {
	c.mu.RLock()
	x := c.index
	var files []question.File
	for n := range x.files {
		f := &x.files[n]
		wasLast := f.image != 0 && x.images[f.image-1].file == int32(n)
		if (f.state == holding || wasLast) && wanted(question.ImageID(f.image)) {
			files = append(files, question.File{Path: f.path, Image: question.ImageID(f.image)})
		} else if f.state == unread {
			files = append(files, question.File{Path: f.path})
		}
	}
	c.mu.RUnlock()
	slices.SortFunc(files, func(a, b question.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Values(files)
}

// Missing lists the images that no file holds any more.
func (c *Catalog) Missing() []question.ImageID {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	ids := make([]question.ImageID, 0, len(x.images)-x.present)
	for i := 0; len(ids) < cap(ids); i++ {
		if !x.images[i].present {
			ids = append(ids, question.ImageID(i+1))
		}
	}
	return ids
}
