package catalog

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/video"
)

// examine reads one file. ok is false if nothing was learnt that should be stored; an error ends the pass.
// A sighting without a stamp is looked at again by the next scan.
func (p *pass) examine(ctx context.Context, n int32, f file) (s sighting, ok bool, err error) {
	c := p.catalog
	s = sighting{file: n, problem: problemWithName(f.path)}
	if s.problem != "" {
		return s, true, nil
	}
	opened, stamp, err := mediumFor(f.path)(ctx, c, f.path)
	if ctx.Err() != nil {
		return s, false, ctx.Err()
	}
	if errors.Is(err, imagefile.ErrUnavailable) {
		return s, false, err
	}
	if err != nil {
		s.problem = "cannot be read: " + reason(err)
		// A drive that drops out must not make its images look lost.
		if f.state == holding || errors.Is(err, fs.ErrNotExist) {
			c.setWork(func(w *workState) { w.fail(n, s.problem) })
			return s, false, nil
		}
		return s, true, nil
	}
	if photo, isPhoto := opened.(*photoFile); isPhoto {
		defer photo.recycle()
	}
	s.stamp = stamp
	if imagefile.KindOf(f.path) == imagefile.Video {
		if err := c.guessVideoMode(ctx); err != nil {
			return s, false, err
		}
	}
	found, err := opened.describe(ctx)
	s.content = found.row(opened.hash())
	s.parts = partRows(found.parts)
	if err == nil {
		err = c.addPendingBoxes(ctx, &s, opened, found)
	}
	if err == nil && p.embedder != nil {
		err = p.embedItems(ctx, opened, s)
	}
	if found.unfinished {
		p.queue.add(n)
	}
	if _, fatal := errors.AsType[passError](err); fatal || ctx.Err() != nil {
		return s, false, errors.Join(err, ctx.Err())
	}
	if err != nil {
		s.problem = err.Error()
	}
	return s, true, nil // a bad file is listed, and stops nothing
}

func (d description) row(hash features.Hash) db.ImageRow {
	row := db.ImageRow{
		Hash: hash, Picture: d.picture, Width: int64(d.width), Height: int64(d.height),
		Orientation: int64(d.orientation), Sequence: int64(d.sequence), Camera: d.camera, Warning: d.warning, Redrawn: d.redrawn,
	}
	if row.Picture == (features.Hash{}) {
		row.Picture = hash
	}
	if !d.capturedAt.IsZero() {
		row.CapturedAt = d.capturedAt.UnixMilli()
	}
	return row
}

func (c *Catalog) file(n int32) file {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.file(n)
}

// videoProblem starts the problem of a video that was not opened. Format 1 stored it for every video.
const videoProblem = "a video: "

func problemWithName(path string) string {
	switch kind := imagefile.KindOf(path); {
	case kind == imagefile.Video && video.Installed() != nil:
		return videoProblem + video.ErrNotInstalled.Error()
	case mediumFor(path) == nil:
		return "this format is not supported: convert it to " + imagefile.FormatNames
	case !utf8.ValidString(path):
		return "the name is not UTF-8, so no export could hold it: rename the file"
	case strings.ContainsAny(path, "\r\n"):
		return "the name holds a line break: rename the file"
	}
	return ""
}
