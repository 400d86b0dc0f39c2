package catalog

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"labeler/internal/db"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Scan lists the folder, so that Files is up to date: new files join, unread, and absent ones
// are marked gone. It reads no file.
func (c *Catalog) Scan(ctx context.Context) error {
	_, err := c.scan(ctx, func(int32) {})
	return err
}

// scan calls found for each file that is there, and returns the sizes of those that no longer are.
func (c *Catalog) scan(ctx context.Context, found func(file int32)) (goneSizes map[int64]bool, err error) {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	if err := c.Refresh(ctx); err != nil {
		return nil, err
	}
	c.mu.RLock()
	seen := make([]bool, len(c.index.files))
	expected := c.index.inState[holding]
	c.mu.RUnlock()

	listed := 0
	unlisted := map[string]string{}
	err = c.source.Walk(ctx, func(entry imagefile.Entry) {
		if entry.Err != nil {
			unlisted[entry.Path] = "the folder cannot be listed: " + reason(entry.Err)
			return
		}
		n := c.note(entry)
		if int(n) < len(seen) {
			seen[n] = true
		}
		listed++
		found(n)
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A drive that is not mounted leaves no folder, or an empty one.
	if err == nil && listed == 0 && expected > 0 {
		err = errors.New("it is empty")
	}
	c.setWork(func(w *workState) { w.unreachable, w.unlisted = err != nil, unlisted })
	if err != nil {
		hint := "is its drive mounted?"
		if isBucket(c.options.Images) {
			hint = "check the URL and the credentials."
		}
		return nil, question.Errorf(question.Unavailable, "cannot reach the images in %s (%s): %s Nothing is forgotten.", c.options.Images, reason(err), hint)
	}
	c.setWork(func(w *workState) { w.listedBefore = 0 })
	if err := c.rememberListed(ctx, listed); err != nil {
		return nil, err
	}
	return c.markGone(ctx, seen, unlisted)
}

// rememberListed writes only if it must, so that a command need not wait behind an import.
func (c *Catalog) rememberListed(ctx context.Context, listed int) error {
	if r, err := db.Document[remembered](ctx, c.db, documentName); err != nil || r.Listed == listed {
		return err
	}
	_, err := db.ChangeDocument(ctx, c.db, documentName, func(r *remembered) error {
		r.Listed = listed
		return nil
	})
	return err
}

// note adds an entry to the index, or compares it with what the index has.
func (c *Catalog) note(entry imagefile.Entry) int32 {
	c.mu.Lock()
	n := c.index.fileAt(entry.Path)
	if c.index.files[n].state == gone {
		c.index.setState(n, unread)
	}
	f := c.index.files[n]
	c.mu.Unlock()
	if f.state == unread {
		return n
	}
	if stamp, err := entry.Stamp(); err != nil || !f.stamp.Matches(stamp) {
		c.mu.Lock()
		c.index.files[n].stale = true
		c.mu.Unlock()
	}
	return n
}

func (c *Catalog) markGone(ctx context.Context, seen []bool, unlisted map[string]string) (sizes map[int64]bool, err error) {
	var absent []sighting
	sizes = map[int64]bool{}
	c.mu.Lock()
	for n, wasSeen := range seen {
		switch f := &c.index.files[n]; {
		case wasSeen || f.state == gone || under(unlisted, c.index.pathOf(f)):
		case f.state == unread:
			c.index.setState(int32(n), gone)
		default:
			sizes[f.stamp.Size] = true
			absent = append(absent, sighting{file: int32(n), stamp: imagefile.Stamp{Size: goneSize}})
		}
	}
	c.mu.Unlock()
	return sizes, c.record(ctx, absent)
}

func under(folders map[string]string, file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if _, ok := folders[dir]; ok {
			return true
		}
	}
	return false
}

// reason is an error's text without this machine's paths.
func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
