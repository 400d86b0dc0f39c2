package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"labeler/internal/boxes"
	"labeler/internal/catalog"
	"labeler/internal/fields"
)

// itemFlags say what is known of the images besides their pixels. A project remembers them.
type itemFlags struct {
	fieldFlags
	Videos *catalog.VideoMode `enum:"auto,frames,clips" placeholder:"auto" help:"Whether a short video is asked about by its frames, or whole: auto, frames or clips."`
	boxFlags
}

// fieldFlags say how fields and events are found.
type fieldFlags struct {
	Fields   string        `placeholder:"site/camera" help:"Names for the folder levels, the outermost first. Write _ for a level that means nothing."`
	EventGap time.Duration `placeholder:"1m" help:"The longest pause within one event at a camera, such as 30s or 10m."`
}

func (f fieldFlags) fieldSettings() fields.Settings {
	return fields.Settings{Levels: fields.ParseLevels(f.Fields), EventGap: f.EventGap}
}

// boxFlags put a detector's boxes in place of whole images.
type boxFlags struct {
	Boxes         string   `placeholder:"FILE" help:"Take each of these boxes for an image: MegaDetector's JSON, COCO, or a folder or zip of YOLO's text files."`
	BoxConfidence *float64 `placeholder:"0.2" help:"Leave out the boxes of which the detector is less sure. By default it is what the file recommends, or 0.2."`
}

func (f boxFlags) validateBoxes() error {
	if _, err := os.Stat(f.Boxes); f.Boxes != "" && err != nil {
		return fmt.Errorf("--boxes: %w", err)
	}
	if f.BoxConfidence != nil {
		return catalog.CheckBoxConfidence(*f.BoxConfidence)
	}
	return nil
}

// readBoxes gives a reader the boxes, if there are any.
func (f boxFlags) readBoxes(ctx context.Context, reader *catalog.Reader, log io.Writer) error {
	if f.Boxes == "" && f.BoxConfidence != nil {
		return errors.New("--box-confidence chooses among the boxes of --boxes")
	}
	if f.Boxes == "" {
		return nil
	}
	list, err := boxes.Read(f.Boxes)
	if err != nil {
		return err
	}
	notes, err := reader.UseBoxes(ctx, list, *cmp.Or(f.BoxConfidence, &list.Confidence))
	for _, note := range notes {
		fmt.Fprintln(log, note)
	}
	return err
}

func (f itemFlags) items() catalog.ItemOptions {
	options := catalog.ItemOptions{Fields: f.fieldSettings(), Boxes: f.Boxes, BoxConfidence: f.BoxConfidence}
	if f.Videos != nil {
		options.Videos = *f.Videos
	}
	return options
}

// validateItems keeps a typing mistake from leaving an empty project behind.
func (f itemFlags) validateItems() error {
	return errors.Join(f.fieldSettings().Validate(), f.validateBoxes())
}
