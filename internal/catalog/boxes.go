package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"labeler/internal/boxes"
	"labeler/internal/db"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

const boxesDocument = "boxes"

// BoxSettings say whether people are asked about boxes in place of whole images, and about which.
type BoxSettings struct {
	On bool `json:"on"`
	// Confidence is the least that a box must have.
	Confidence float64 `json:"confidence"`
}

// storedBoxes is what a project remembers of its lists, besides the boxes.
type storedBoxes struct {
	BoxSettings
	// Lists counts those given, so that other processes notice each.
	Lists int `json:"lists"`
	// Failures gives, by path, the reason why the detector could not look at a file.
	Failures map[string]string `json:"failures,omitempty"`
}

// AddBoxes has people asked about a list's boxes. They replace earlier boxes of the files that it names, whose labels are
// kept. The first list sets the threshold. The notes say what was left out. A server calls Rescan afterwards.
func (c *Catalog) AddBoxes(ctx context.Context, list *boxes.List) (phrase.Notes, error) {
	if err := c.Scan(ctx); err != nil {
		return nil, err
	}
	c.mu.RLock()
	var paths []string
	for _, f := range c.index.files {
		if f.state != gone {
			paths = append(paths, c.index.pathOf(&f))
		}
	}
	c.mu.RUnlock()
	files, notes, err := list.Match(c.Location(), paths)
	if err != nil {
		return nil, err
	}
	var detections []db.Detections
	failures := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if files[path].Failure != "" {
			failures[path] = files[path].Failure
			continue
		}
		text, err := json.Marshal(files[path])
		if err != nil {
			return nil, err
		}
		detections = append(detections, db.Detections{Path: path, JSON: string(text)})
	}
	if len(failures) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(failures)))
		notes.Addf("The detector failed on %s, such as %.200q: %.200q. Nothing is known of what is in them.", phrase.Count(len(failures), "file"), first, failures[first])
	}
	if err := c.db.AddDetections(ctx, detections); err != nil {
		return nil, err
	}
	return notes, c.changeBoxes(ctx, func(stored *storedBoxes) error {
		if stored.Lists++; stored.Lists == 1 {
			stored.Confidence = list.Confidence
		}
		stored.On = true
		maps.DeleteFunc(stored.Failures, func(path, _ string) bool { return files[path] != nil })
		maps.Copy(failures, stored.Failures)
		stored.Failures = failures
		return nil
	})
}

// ChangeBoxSettings edits the settings. Items that this withdraws keep their labels. A server calls Rescan afterwards.
func (c *Catalog) ChangeBoxSettings(ctx context.Context, edit func(*BoxSettings)) error {
	return c.changeBoxes(ctx, func(stored *storedBoxes) error {
		if stored.Lists == 0 {
			return question.Invalidf("boxes", "the project has none yet; give it a file of boxes first")
		}
		edit(&stored.BoxSettings)
		return CheckBoxConfidence(stored.Confidence)
	})
}

// CheckBoxConfidence says why a number cannot be the threshold.
func CheckBoxConfidence(confidence float64) error {
	if !(confidence >= 0 && confidence <= 1) {
		return question.Invalidf("confidence", "it must lie between 0 and 1")
	}
	return nil
}

func (c *Catalog) changeBoxes(ctx context.Context, change func(*storedBoxes) error) error {
	if _, err := db.ChangeDocument(ctx, c.db, boxesDocument, change); err != nil {
		return err
	}
	return c.Refresh(ctx)
}

// refreshBoxes takes in what this process or another has stored. The caller holds the recording lock.
func (c *Catalog) refreshBoxes(ctx context.Context) error {
	followed := c.boxes
	if changed, err := followed.Refresh(ctx, c.db, boxesDocument); !changed {
		return err
	}
	pending, err := c.db.PendingDetections(ctx)
	if err != nil {
		return err
	}
	c.boxes = followed
	c.change(func(x *index) {
		x.boxes = followed.Value
		x.pendingBoxes = pending
		for i := range x.images {
			if x.images[i].part == none {
				x.restand(int32(i + 1))
			}
		}
		x.admitAll()
	})
	return nil
}

func (c *Catalog) applyBoxOptions(ctx context.Context) error {
	given := c.options.Items
	if given.Boxes != "" {
		list, err := boxes.Read(given.Boxes)
		if err != nil {
			return err
		}
		notes, err := c.AddBoxes(ctx, list)
		if err != nil {
			return err
		}
		for _, note := range notes {
			if c.options.Log != nil {
				fmt.Fprintln(c.options.Log, note)
			}
		}
	}
	if given.BoxConfidence != nil {
		return c.ChangeBoxSettings(ctx, func(settings *BoxSettings) { settings.Confidence = *given.BoxConfidence })
	}
	return nil
}

// asks says whether people are asked about a part, or about a photo that is its own zero part.
func (x *index) asks(part db.PartRow) bool {
	if !part.IsBox() {
		return !x.boxes.On
	}
	return x.boxes.On && !part.Withdrawn && part.Confidence >= x.boxes.Confidence
}

// BoxSummary counts the boxes of the files that have been read.
type BoxSummary struct {
	BoxSettings
	// Given says that the project has had a list of boxes.
	Given bool
	// Kept counts the boxes that reach the threshold, and Doubtful the rest. Bare counts the images with none that does.
	Kept, Doubtful, Bare int
	// Unread counts the files whose boxes are not among those yet.
	Unread int
}

// Boxes sums up the project's boxes.
func (c *Catalog) Boxes() BoxSummary {
	c.mu.RLock()
	summary := BoxSummary{BoxSettings: c.index.boxes.BoxSettings, Given: c.index.boxes.Lists > 0}
	c.mu.RUnlock()
	if !summary.Given {
		summary.Confidence = boxes.DefaultConfidence
		return summary
	}
	c.visitInTurns((*index).fileCount, func(x *index, n int) {
		if f := &x.files[n]; (f.state == unread || f.state == holding) && x.pendingBoxes[x.pathOf(f)] != "" {
			summary.Unread++
		}
	})
	c.visitInTurns((*index).itemCount, func(x *index, i int) {
		if source := &x.images[i]; source.part != none || !source.present {
			return
		}
		before := summary.Kept
		for _, id := range x.partsOf[int32(i+1)] {
			switch part := x.partOf(id); {
			case !part.IsBox() || part.Withdrawn:
			case part.Confidence >= summary.Confidence:
				summary.Kept++
			default:
				summary.Doubtful++
			}
		}
		if summary.Kept == before {
			summary.Bare++
		}
	})
	return summary
}
