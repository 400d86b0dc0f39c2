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
}

// Load embeds the images that a label file lists, and returns them in the file's order.
// Where several rows lead to one image, later answers replace earlier ones.
func Load(ctx context.Context, images *catalog.Catalog, file *labelfile.File, report func(catalog.Progress)) (*Set, error) {
	paths, err := findPaths(ctx, images, file.Rows)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, path := range paths {
		listed[path] = true
	}
	if err := images.Sync(ctx, report, func(path string) bool { return listed[path] }); err != nil {
		return nil, err
	}
	ids := map[string]question.ImageID{}
	for f := range images.Files() {
		ids[f.Path] = f.Image
	}

	set, features := &Set{Questions: file.Questions, Notes: file.Notes, Frames: landmark.NewFrames(images)}, images.Features()
	var rows []int
	var lacking []string
	items := map[int]int{}
	for i, path := range paths {
		row, embedded := features.Row(ids[path])
		if !embedded {
			lacking = append(lacking, path)
			continue
		}
		if _, seen := items[row]; !seen {
			image, _ := images.Image(ids[path])
			items[row], rows, set.Items = len(rows), append(rows, row), append(set.Items, Item{Image: image})
		}
		item := &set.Items[items[row]]
		item.Truth, item.Test = file.Rows[i].Over(item.Truth), item.Test || file.Rows[i].Test
	}
	if len(lacking) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("Left out %d of %d rows whose image is unreadable or has no features, such as %s.", len(lacking), len(paths), lacking[0]))
	}
	for _, view := range features.Views() {
		set.Views = append(set.Views, al.View{Name: view.Name, Width: view.Width, Row: func(i int) []float32 { return view.Row(rows[i]) }})
	}
	return set, nil
}

// findPaths returns the file in the image folder that each row means.
func findPaths(ctx context.Context, images *catalog.Catalog, rows []labelfile.Row) ([]string, error) {
	if err := images.Scan(ctx); err != nil {
		return nil, err
	}
	var present []string
	for f := range images.Files() {
		present = append(present, f.Path)
	}
	indices, unmatched := labelfile.Match(rows, present)
	if len(unmatched) > 0 {
		first := unmatched[0]
		return nil, question.Invalidf("labels", "%d of %d rows match no image in %s; line %d, %s: %s",
			len(unmatched), len(rows), images.Location(), first.Line, first.Path, first.Reason)
	}
	paths := make([]string, len(rows))
	for i, index := range indices {
		paths[i] = present[index]
	}
	return paths, nil
}
