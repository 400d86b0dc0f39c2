package main

import (
	"time"

	"labeler/internal/catalog"
	"labeler/internal/fields"
)

// itemFlags say what is known of the images besides their pixels. A project remembers them.
type itemFlags struct {
	Fields   string             `placeholder:"site/camera" help:"Names for the folder levels, the outermost first. Write _ for a level that means nothing."`
	EventGap time.Duration      `placeholder:"1m" help:"The longest pause within one event at a camera, such as 30s or 10m."`
	Videos   *catalog.VideoMode `enum:"auto,frames,clips" placeholder:"auto" help:"Whether a short video is asked about by its frames, or whole: auto, frames or clips."`
}

func (f itemFlags) items() catalog.ItemOptions {
	options := catalog.ItemOptions{Fields: fields.Settings{Levels: fields.ParseLevels(f.Fields), EventGap: f.EventGap}}
	if f.Videos != nil {
		options.Videos = *f.Videos
	}
	return options
}

// validateItems keeps a typing mistake from leaving an empty project behind.
func (f itemFlags) validateItems() error { return f.items().Fields.Validate() }
