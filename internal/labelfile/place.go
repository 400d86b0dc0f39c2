package labelfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// minOverlap is how much a file's box and an item's must overlap to be one.
const minOverlap = 0.5

// Placed is a row whose item has been found.
type Placed struct {
	*Row
	// File is the path within the image folder.
	File  string
	Image question.ImageID
}

// place finds the item of each row that match found a file for, and puts its points in that item's pixels.
// Answers that the item cannot hold are added to LeftOut. It is an error if that leaves none.
func (f *File) place(indices []int, paths []string, itemsOf func(index int) items) ([]Placed, error) {
	placed := make([]Placed, 0, len(indices))
	var survey pointSurvey
	before := len(f.LeftOut)
	for i, index := range indices {
		row := &f.Rows[i]
		if index < 0 || row.Empty() {
			continue
		}
		if err := checkAnnotator(row); err != nil {
			return nil, errorAt(f.Unit, row.Line, err)
		}
		in := itemsOf(index)
		if f.Exported && row.box == nil && row.frame == nil && in.whole.Withdrawn && imagefile.KindOf(paths[index]) == imagefile.Image {
			in.parts = []question.Image{in.whole} // it was labelled before it had boxes
		}
		if row.box == nil && !f.pointsInBox {
			row.box = f.boxOfPoints(row, in)
		}
		if f.Format == formatTimelapse && row.frame == nil && len(in.parts) > 0 && in.parts[0].Kind == question.Page {
			f.leaveOut(row, "the file is labelled page by page, and the row names no page")
			continue
		}
		item, err := row.chooseItem(in)
		if err != nil {
			f.leaveOut(row, "%v", err)
			continue
		}
		row.Answers = slices.DeleteFunc(row.Answers, func(answer question.Answer) bool {
			err := f.fit(row, answer, item, in.whole, &survey)
			if err != nil {
				f.leaveOut(row, "%v", err)
			}
			return err != nil
		})
		if !row.Empty() {
			placed = append(placed, Placed{row, paths[index], item.ID})
		}
	}
	if err := survey.check(f.units); err != nil {
		return nil, err
	}
	placed = f.joinObjects(placed)
	if len(placed) == 0 && len(f.LeftOut) > before {
		first := f.LeftOut[before]
		return nil, invalid("no label can be kept; %s %d, %.200q: %s", f.Unit, first.Line, first.Path, first.Reason)
	}
	return placed, nil
}

func checkAnnotator(row *Row) (err error) {
	if row.Annotator == "" {
		return nil
	}
	if row.Annotator, err = question.PersonName(row.Annotator); err != nil {
		return question.Invalidf(columnAnnotator, "%v", err)
	}
	return nil
}

func (r *Row) chooseItem(in items) (question.Image, error) {
	parts := in.parts
	if len(parts) == 0 {
		return question.Image{}, errors.New(pick(in.whole.ID == 0, "the image cannot be read", "the file is gone, or has nothing to label"))
	}
	if parts[0].IsNumbered() {
		// Exports of format 1 named a stack's first page by its file alone.
		if r.frame == nil && parts[0].Kind == question.Page {
			return in.whole, nil
		}
		if r.frame == nil {
			return question.Image{}, errors.New("the file is labelled frame by frame, and the row names no frame")
		}
		parts = slices.DeleteFunc(slices.Clone(parts), func(part question.Image) bool { return part.Frame != *r.frame })
		if len(parts) == 0 {
			return question.Image{}, fmt.Errorf("the file has no frame %d to label", *r.frame)
		}
	}
	if r.box == nil || !parts[0].IsBox() {
		if len(parts) > 1 {
			return question.Image{}, fmt.Errorf("the image has %d boxes, and the row does not say which it means", len(parts))
		}
		return parts[0], nil
	}
	given := r.box.inPixels(in.whole)
	best := slices.MaxFunc(parts, func(a, b question.Image) int { return cmp.Compare(given.overlap(a.Box), given.overlap(b.Box)) })
	if given.overlap(best.Box) < minOverlap {
		return question.Image{}, errors.New("its box is none of the project's")
	}
	return best, nil
}

// boxOfPoints returns the project's box that holds all of a row's points, if only one does.
func (f *File) boxOfPoints(row *Row, in items) (found *box) {
	var points []question.Point
	for _, answer := range row.Answers {
		for _, point := range answer.Points {
			if !point.Hidden {
				points = append(points, f.units.toPixels(point, in.whole))
			}
		}
	}
	if len(points) == 0 {
		return nil
	}
	for _, part := range in.parts {
		if !part.IsBox() || row.frame != nil && part.Frame != *row.frame {
			continue
		}
		area := boxOfCorners(float64(part.Box.Min.X), float64(part.Box.Min.Y), float64(part.Box.Max.X), float64(part.Box.Max.Y))
		if slices.ContainsFunc(points, area.lacks) {
			continue
		}
		if found != nil {
			return nil
		}
		found = area
	}
	return found
}

// fit puts an answer's points in the item's pixels, or says why the item cannot hold the answer.
func (f *File) fit(row *Row, answer question.Answer, item, whole question.Image, survey *pointSurvey) error {
	// Other tools measure from the corner of the whole picture; an export measures from that of its box.
	picture := item
	corner := image.Point{}
	if item.IsBox() && !f.pointsInBox && !row.cutOut {
		picture = whole
		corner = item.Box.Min
	}
	if len(answer.Points) > 0 && row.size != [2]int{} && row.size != [2]int{picture.Width, picture.Height} {
		return fmt.Errorf("the points were placed on a %d by %d image, but this one is %d by %d when upright", row.size[0], row.size[1], picture.Width, picture.Height)
	}
	for i, point := range answer.Points {
		answer.Points[i] = f.units.toPixels(point, picture)
	}
	survey.add(answer.Points, picture)
	for i, point := range answer.Points {
		if point.Hidden {
			continue
		}
		point.X -= float64(corner.X)
		point.Y -= float64(corner.Y)
		inside := question.Point{X: min(max(point.X, 0), float64(item.Width)), Y: min(max(point.Y, 0), float64(item.Height))}
		if off := max(math.Abs(inside.X-point.X), math.Abs(inside.Y-point.Y)); off > 0 && off <= 1 {
			point = inside
			f.Notes.Addf("Points up to a pixel outside their image are moved onto its edge.")
		}
		answer.Points[i] = point
	}
	return f.Questions.ByID(answer.Question).Check(answer, item)
}
