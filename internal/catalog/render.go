package catalog

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"net/http"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Size is how large an image is rendered. Its values are the words used in URLs.
type Size = imagefile.Size

// The sizes; see package imagefile.
const (
	Thumbnail = imagefile.Thumbnail
	Screen    = imagefile.Screen
	Full      = imagefile.Full
)

// Picture reads an image's file, which is checked to hold that image still.
// Its Resized is much quicker on a large photo than resizing what Open returns.
func (c *Catalog) Picture(ctx context.Context, id question.ImageID) (*imagefile.Picture, error) {
	picture, _, err := c.picture(ctx, id)
	return picture, err
}

// Open returns an image upright, in sRGB and at full size.
func (c *Catalog) Open(ctx context.Context, id question.ImageID) (*image.NRGBA, error) {
	picture, err := c.Picture(ctx, id)
	if err != nil {
		return nil, err
	}
	return picture.Decode(ctx)
}

// ReadFile returns the bytes of an image's file, metadata and all, for an admin's export.
func (c *Catalog) ReadFile(ctx context.Context, id question.ImageID) ([]byte, error) {
	data, _, err := c.readImage(ctx, id)
	return data, err
}

func (c *Catalog) stored(id question.ImageID) (content, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if !c.index.has(id) || c.index.images[id-1].file == none {
		return content{}, question.Errorf(question.NotFound, "there is no image %d", id)
	}
	return c.index.images[id-1], nil
}

func (c *Catalog) readImage(ctx context.Context, id question.ImageID) ([]byte, sighting, error) {
	img, err := c.stored(id)
	if err != nil {
		return nil, sighting{}, err
	}
	path := c.file(img.file).path
	data, stamp, err := c.read(ctx, path)
	s := sighting{file: img.file, stamp: stamp}
	s.content.Hash = img.hash
	switch {
	case err == nil && features.HashOf(data) == img.hash:
		return data, s, nil
	case ctx.Err() != nil:
		return nil, s, ctx.Err()
	case c.Progress().Unreachable:
		return nil, s, question.Errorf(question.Unavailable, "the image folder cannot be reached: is its drive mounted?")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, s, question.Errorf(question.Unavailable, "%s cannot be read: %s", path, reason(err))
	}
	if img.present {
		c.mu.Lock()
		c.index.files[img.file].stale = true // even if its stamp is the same
		c.mu.Unlock()
		c.Rescan()
	}
	return nil, s, question.Errorf(question.NotFound, "%s has been moved, deleted or overwritten", path)
}

func (c *Catalog) picture(ctx context.Context, id question.ImageID) (*imagefile.Picture, sighting, error) {
	data, s, err := c.readImage(ctx, id)
	if err != nil {
		return nil, s, err
	}
	picture, err := imagefile.Parse(data)
	return picture, s, err
}

// Render returns an image for a browser: upright, in sRGB, and with no metadata.
// What was slow to make is cached, and simultaneous calls share the work.
func (c *Catalog) Render(ctx context.Context, id question.ImageID, size Size) (data []byte, contentType string, err error) {
	img, err := c.stored(id)
	if err != nil {
		return nil, "", err
	}
	if size != Thumbnail && size != Screen && size != Full {
		return nil, "", question.Invalidf("size", "must be %s, %s or %s", Thumbnail, Screen, Full)
	}
	key := fmt.Sprintf("%x-%s", img.hash, size)
	result, err, _ := c.rendering.Do(key, func() (any, error) {
		return c.rendered.get(key, func() ([]byte, error) { return c.render(context.WithoutCancel(ctx), id, size) })
	})
	if err != nil {
		return nil, "", err
	}
	data = result.([]byte)
	return data, http.DetectContentType(data), nil
}

func (c *Catalog) render(ctx context.Context, id question.ImageID, size Size) ([]byte, error) {
	picture, s, err := c.picture(ctx, id)
	if err != nil {
		return nil, err
	}
	data, err := picture.Render(ctx, size)
	if err == nil {
		return data, nil
	}
	// With features made elsewhere, this is the first time that the file is decoded.
	s.problem = err.Error()
	if err := c.record(ctx, []sighting{s}); err != nil {
		return nil, err
	}
	return nil, question.Errorf(question.NotFound, "%s cannot be shown: %s", c.file(s.file).path, s.problem)
}
