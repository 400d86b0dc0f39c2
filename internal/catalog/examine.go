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
)

// examine reads one file. ok is false if nothing was learnt that should be stored; an error ends the pass.
// A sighting without a stamp is looked at again by the next scan.
func (p *pass) examine(ctx context.Context, n int32, f file) (s sighting, ok bool, err error) {
	c := p.catalog
	s = sighting{file: n, problem: problemWithName(f.path)}
	if s.problem != "" {
		return s, true, nil
	}
	data, stamp, err := c.read(ctx, f.path)
	if ctx.Err() != nil {
		return s, false, ctx.Err()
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
	s.stamp, s.content.Hash = stamp, features.HashOf(data)
	picture, err := imagefile.Parse(data)
	if err == nil && p.embedder != nil {
		err = p.embedder.embed(ctx, s.content.Hash, picture)
		if _, undecodable := errors.AsType[decodeError](err); err != nil && !undecodable {
			return s, false, err
		}
	}
	if err != nil {
		s.problem = err.Error()
		return s, true, nil //nolint:nilerr // a bad file is listed, and stops nothing
	}
	s.content = db.ImageRow{Hash: s.content.Hash, Width: int64(picture.Width), Height: int64(picture.Height)}
	if !picture.CapturedAt.IsZero() {
		s.content.CapturedAt = picture.CapturedAt.UnixMilli()
	}
	return s, true, nil
}

func (c *Catalog) read(ctx context.Context, path string) ([]byte, imagefile.Stamp, error) {
	file, stamp, err := c.source.Open(ctx, path)
	if err != nil {
		return nil, stamp, err
	}
	data, err := imagefile.ReadAll(file, stamp)
	return data, stamp, err
}

func (c *Catalog) file(n int32) file {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.files[n]
}

func problemWithName(path string) string {
	switch kind := imagefile.KindOf(path); {
	case kind == imagefile.Video:
		return "a video: extract its frames to label them"
	case kind == imagefile.Unsupported:
		return "this format is not supported: convert it to " + imagefile.FormatNames
	case !utf8.ValidString(path):
		return "the name is not UTF-8, so no export could hold it: rename the file"
	case strings.ContainsAny(path, "\r\n"):
		return "the name holds a line break: rename the file"
	}
	return ""
}
