package exchange

import (
	"context"
	"maps"
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/question"
)

func (p *plan) findImages(ctx context.Context, images Images) error {
	var paths []string
	for file := range images.Files() {
		paths = append(paths, file.Path)
	}
	indices, unmatched := labelfile.Match(p.file.Rows, paths)
	if len(unmatched) > 0 && len(unmatched) == len(indices) {
		return invalid("no row matches an image in %s; %s %d names %.200q: %s", images.Location(), p.file.Unit, unmatched[0].Line, unmatched[0].Path, unmatched[0].Reason)
	}
	p.report.Unmatched = unmatched
	matched := make(map[string]question.ImageID, len(indices))
	for _, index := range indices {
		if index >= 0 {
			matched[paths[index]] = 0
		}
	}
	if err := images.Identify(ctx, slices.Collect(maps.Keys(matched))); err != nil {
		return err
	}
	for file := range images.Files() {
		if _, ok := matched[file.Path]; ok {
			matched[file.Path] = file.Image
		}
	}
	p.rows = make([]placedRow, 0, len(indices))
	for i, index := range indices {
		if index < 0 {
			continue
		}
		row := &p.file.Rows[i]
		image, readable := images.Image(matched[paths[index]])
		if !readable || image.Missing {
			p.report.leaveOut(row, pick(readable, "the file is gone", "the image cannot be read"))
			continue
		}
		if err := p.file.Fit(row, image); err != nil {
			return err
		}
		p.rows = append(p.rows, placedRow{row, paths[index], image.ID})
	}
	return nil
}
