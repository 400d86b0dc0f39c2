package exchange

import (
	"context"
	"maps"
	"math"
	"slices"

	"labeler/internal/question"
)

func (p *plan) findImages(ctx context.Context, images Images) error {
	var paths []string
	for file := range images.Files() {
		paths = append(paths, file.Path)
	}
	indices, unmatched := Match(p.file.Rows, paths)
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
		if err := p.check(row, image); err != nil {
			return errorAt(p.file.Unit, row.Line, err)
		}
		p.rows = append(p.rows, placedRow{row, paths[index], image.ID})
	}
	return nil
}

// check refuses answers that do not fit the image. Points within a pixel of it are moved onto its edge.
func (p *plan) check(row *Row, image question.Image) (err error) {
	if row.frame != [2]int{} && row.frame != [2]int{image.Width, image.Height} {
		return invalid("the points were placed on a %d by %d image, but %s is %d by %d when upright", row.frame[0], row.frame[1], image.Path, image.Width, image.Height)
	}
	for _, answer := range row.Answers {
		for i, point := range answer.Points {
			x, y := min(max(point.X, 0), float64(image.Width)), min(max(point.Y, 0), float64(image.Height))
			if off := max(math.Abs(x-point.X), math.Abs(y-point.Y)); off > 0 && off <= 1 {
				answer.Points[i].X, answer.Points[i].Y = x, y
				p.report.notef("Points up to a pixel outside their image are moved onto its edge.")
			}
		}
	}
	if row.Annotator != "" {
		if row.Annotator, err = question.PersonName(row.Annotator); err != nil {
			return question.Invalidf(columnAnnotator, "%v", err)
		}
	}
	return p.file.Questions.Check(row.Verdict, image)
}
