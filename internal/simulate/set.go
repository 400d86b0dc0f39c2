package simulate

import (
	"context"
	"fmt"

	"labeler/internal/al"
	"labeler/internal/catalog"
	"labeler/internal/labelfile"
	"labeler/internal/landmark"
	"labeler/internal/question"
)

// Set is a collection of images whose answers are known.
type Set struct {
	Questions question.Questions
	// Items and Views have a row an image.
	Items []Item
	Views []al.View
	// Frames, if not nil, serves the dense landmark predictor.
	Frames *landmark.Frames
	// Notes tell the user what was left out or interpreted.
	Notes []string
}

// Item is one image of a Set.
type Item struct {
	Image question.Image
	Truth question.Verdict
	// Test marks an image that is scored and never queried.
	Test bool
	// Event is its event, or 0 if it is in none.
	Event int
}

// Load embeds the images that a label file lists, and returns them in the file's order.
// Where several rows lead to one image, later answers replace earlier ones.
func Load(ctx context.Context, images *catalog.Catalog, file *labelfile.File, report func(catalog.Progress)) (*Set, error) {
	labels, err := locate(ctx, images, file)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, label := range labels {
		listed[label.File] = true
	}
	if err := images.Sync(ctx, report, func(path string) bool { return listed[path] }); err != nil {
		return nil, err
	}

	set := &Set{Questions: file.Questions, Notes: file.Notes, Frames: landmark.NewFrames(images)}
	features := images.Features()
	events := images.CurrentFields().Events()
	var rows []int
	var lacking []string
	items := map[int]int{}
	for _, label := range labels {
		row, embedded := features.Row(label.Image)
		if !embedded {
			lacking = append(lacking, label.File)
			continue
		}
		if _, seen := items[row]; !seen {
			image, _ := images.Image(label.Image)
			items[row] = len(rows)
			rows = append(rows, row)
			set.Items = append(set.Items, Item{Image: image, Event: events.Of(image.ID)})
		}
		item := &set.Items[items[row]]
		item.Truth = label.Over(item.Truth)
		item.Test = item.Test || label.Test
	}
	if len(lacking) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("Left out %d of %d rows whose image is unreadable or has no features, such as %s.", len(lacking), len(labels), lacking[0]))
	}
	for _, view := range features.Views() {
		listed := view
		listed.Row = func(i int) []float32 { return view.Row(rows[i]) }
		set.Views = append(set.Views, listed)
	}
	return set, nil
}

// locate finds the item that each row means.
func locate(ctx context.Context, images *catalog.Catalog, file *labelfile.File) ([]labelfile.Placed, error) {
	if err := images.Scan(ctx); err != nil {
		return nil, err
	}
	labels, _, err := file.Locate(ctx, images)
	if err != nil {
		return nil, err
	}
	if len(file.Unfound) > 0 {
		first := file.Unfound[0]
		return nil, question.Invalidf("labels", "%d of %d rows match no image in %s; line %d, %s: %s",
			len(file.Unfound), len(file.Rows), images.Location(), first.Line, first.Path, first.Reason)
	}
	if len(file.LeftOut) > 0 {
		first := file.LeftOut[0]
		file.Notes.Addf("Left out %d of %d rows, such as that of %s: %s.", len(file.LeftOut), len(file.Rows), first.Path, first.Reason)
	}
	return labels, nil
}
