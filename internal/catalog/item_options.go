package catalog

import (
	"cmp"
	"context"

	"labeler/internal/fields"
)

// ItemOptions are choices that a project remembers. What is left zero stays as it was.
type ItemOptions struct {
	Fields fields.Settings
	Videos VideoMode
	// Boxes is a file or a folder for boxes.Read, and BoxConfidence the least that a box must have.
	Boxes         string
	BoxConfidence *float64
}

func (c *Catalog) applyItemOptions(ctx context.Context) error {
	if err := c.applyVideoMode(ctx); err != nil {
		return err
	}
	if err := c.applyBoxOptions(ctx); err != nil {
		return err
	}
	given := c.options.Items.Fields
	if len(given.Levels) == 0 && given.EventGap == 0 {
		return c.refreshFields(ctx)
	}
	return c.ChangeFieldSettings(ctx, func(settings *fields.Settings) {
		if len(given.Levels) > 0 {
			settings.Levels = given.Levels
		}
		settings.EventGap = cmp.Or(given.EventGap, settings.EventGap)
	})
}
