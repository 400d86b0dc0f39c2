package catalog

import (
	"context"
	"fmt"
	"image"
	"net/http"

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

// Render returns an image for a browser: upright, in sRGB, and with no metadata.
// What was slow to make is cached, and simultaneous calls share the work.
func (c *Catalog) Render(ctx context.Context, id question.ImageID, size Size) (data []byte, contentType string, err error) {
	item, err := c.stored(id)
	if err != nil {
		return nil, "", err
	}
	return c.renderPart(ctx, item, size)
}

// RenderArea returns a thumbnail of an area of an item.
func (c *Catalog) RenderArea(ctx context.Context, id question.ImageID, area image.Rectangle) (data []byte, contentType string, err error) {
	item, err := c.stored(id)
	if err != nil {
		return nil, "", err
	}
	if area.Empty() || !area.In(image.Rect(0, 0, item.Width, item.Height)) {
		return nil, "", question.Invalidf("area", "must lie within the image's %d by %d pixels", item.Width, item.Height)
	}
	item.Box = area.Add(item.Box.Min)
	return c.renderPart(ctx, item, Thumbnail)
}

// renderPart renders item.Part, which need not be the part that has item's id.
func (c *Catalog) renderPart(ctx context.Context, item question.Image, size Size) (data []byte, contentType string, err error) {
	if size != Thumbnail && size != Screen && size != Full {
		return nil, "", question.Invalidf("size", "must be %s, %s or %s", Thumbnail, Screen, Full)
	}
	key := fmt.Sprintf("%x-%s", keyOf(c.Key(item.Source), item.Part), size)
	result, err, _ := c.rendering.Do(key, func() (any, error) {
		return c.rendered.get(key, func() ([]byte, error) { return c.render(context.WithoutCancel(ctx), item, size) })
	})
	if err != nil {
		return nil, "", err
	}
	data = result.([]byte)
	return data, http.DetectContentType(data), nil
}

func (c *Catalog) render(ctx context.Context, item question.Image, size Size) ([]byte, error) {
	picture, err := c.PartPicture(ctx, item.Source, item.Part)
	if err != nil {
		return nil, err
	}
	data, damage := picture.Render(ctx, size)
	if damage == nil || ctx.Err() != nil {
		return data, damage
	}
	// With features made elsewhere, this is the first time that a JPEG is decoded.
	if s, present := c.lastSighting(item.Source); present {
		s.problem = damage.Error()
		if err := c.record(ctx, []sighting{s}); err != nil {
			return nil, err
		}
	}
	return nil, question.Errorf(question.NotFound, "%s cannot be shown: %s", item.Path, damage)
}
