package main

import (
	"time"

	"labeler/internal/catalog"
	"labeler/internal/fields"
)

// itemFlags say what is known of the images besides their pixels. A project remembers them.
type itemFlags struct {
	Fields   string        `placeholder:"site/camera" help:"Names for the folder levels, the outermost first. Write _ for a level that means nothing."`
	EventGap time.Duration `placeholder:"1m" help:"The longest pause within one event at a camera, such as 30s or 10m."`
}

func (f itemFlags) items() catalog.ItemOptions {
	return catalog.ItemOptions{Fields: fields.Settings{Levels: fields.ParseLevels(f.Fields), EventGap: f.EventGap}}
}

// validateItems keeps a typing mistake from leaving an empty project behind.
func (f itemFlags) validateItems() error { return f.items().Fields.Validate() }
