package catalog

import (
	"cmp"
	"iter"
	"slices"

	"labeler/internal/question"
)

// Files lists, in path order, each file that holds a source or is unread (its Image is then 0), and the
// last path of each source that is gone. One that was overwritten is not listed, since its path now holds another.
func (c *Catalog) Files() iter.Seq[question.File] {
	return c.listFiles(func(source int32, add func(int32)) { add(source) })
}

// FilesOf is Files with an entry for each wanted item of a file, in the order of frames and then of ids.
// wanted must not call the catalog.
func (c *Catalog) FilesOf(wanted func(question.ImageID) bool) iter.Seq[question.File] {
	return c.listFiles(func(source int32, add func(int32)) {
		x := c.index
		if wanted(question.ImageID(source)) && !x.item(source).isVideo {
			add(source)
		}
		if len(x.parts) == 0 {
			return
		}
		for _, id := range x.inFrameOrder(source) {
			if wanted(question.ImageID(id)) {
				add(id)
			}
		}
	})
}

// inFrameOrder returns the parts of a source.
func (x *index) inFrameOrder(source int32) []int32 {
	parts := slices.Clone(x.partsOf[source])
	slices.SortStableFunc(parts, func(a, b int32) int { return cmp.Compare(x.partOf(a).Frame, x.partOf(b).Frame) })
	return parts
}

// listFiles calls choose, under the lock, to learn which ids to list for a file.
func (c *Catalog) listFiles(choose func(source int32, add func(id int32))) iter.Seq[question.File] {
	type entry struct {
		question.File
		place int
	}
	var entries []entry
	var path string
	add := func(id int32) {
		entries = append(entries, entry{question.File{Path: path, Image: question.ImageID(id)}, len(entries)})
	}
	c.visitInTurns((*index).fileCount, func(x *index, n int) {
		f := &x.files[n]
		path = x.pathOf(f)
		if f.state == unread {
			add(0)
		} else if f.state == holding || f.image != 0 && x.item(f.image).file == int32(n) {
			choose(f.image, add)
		}
	})
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.place-b.place) })
	return func(yield func(question.File) bool) {
		for _, e := range entries {
			if !yield(e.File) {
				return
			}
		}
	}
}

// Missing lists the items that no file holds any more, and those in the pool that have been withdrawn.
func (c *Catalog) Missing() (ids []question.ImageID) {
	c.visitInTurns((*index).itemCount, func(x *index, i int) {
		if img := &x.images[i]; img.standing == lost || (img.standing == withdrawn && img.row != none) {
			ids = append(ids, question.ImageID(i+1))
		}
	})
	return ids
}
