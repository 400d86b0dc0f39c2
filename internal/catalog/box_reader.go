package catalog

import (
	"context"
	"errors"
	"image"
	"slices"

	"labeler/internal/boxes"
	"labeler/internal/db"
	"labeler/internal/imagefile"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

// UseBoxes has the reader give those of a list's boxes that have a confidence, in place of whole images.
// It must be called before the first file is read. The notes say what is left out.
func (r *Reader) UseBoxes(ctx context.Context, list *boxes.List, confidence float64) (notes phrase.Notes, err error) {
	var paths []string
	err = r.Walk(ctx, func(entry imagefile.Entry) {
		if entry.Err == nil {
			paths = append(paths, entry.Path)
		}
	})
	if err != nil {
		return nil, err
	}
	if r.boxes, notes, err = list.Match(r.Location(), paths); err != nil {
		return nil, err
	}
	for _, file := range r.boxes {
		file.Boxes = slices.DeleteFunc(file.Boxes, func(box boxes.Box) bool { return box.Confidence < confidence })
	}
	return notes, nil
}

// HasBoxes says that the reader's items are boxes.
func (r *Reader) HasBoxes() bool { return r.boxes != nil }

// lacksBoxes says that a file need not be opened. One that the detector failed on is a fault, since it may not be empty.
func (r *Reader) lacksBoxes(path string) (bool, error) {
	file := r.boxes[path]
	if file != nil && file.Failure != "" {
		return true, errors.New("the detector failed on it: " + file.Failure)
	}
	return r.HasBoxes() && (file == nil || len(file.Boxes) == 0), nil
}

// looseItem describes a part of a file that is in no project.
func looseItem(path string, found description, part db.PartRow, picture *imagefile.Picture) question.Image {
	item := question.Image{
		Part: part.Part, Path: path, Width: picture.Width, Height: picture.Height, Camera: found.camera, Sequence: found.sequence,
	}
	if part.IsBox() {
		item.WholeSize = image.Pt(found.width, found.height)
		item.Detection = question.Detection{Category: part.Category, Confidence: part.Confidence}
	}
	if !found.capturedAt.IsZero() {
		item.CapturedAt = found.capturedAt.Add(item.Time)
	}
	return item
}

// ReadItem returns the bytes of an item's file or, for a frame or a box, its picture as a PNG.
func (r *Reader) ReadItem(ctx context.Context, item question.Image) (data []byte, err error) {
	if !item.IsNumbered() && !item.IsBox() {
		return r.ReadFile(ctx, item.Path)
	}
	opened, _, err := mediumFor(item.Path)(ctx, r.catalog, item.Path)
	if err != nil {
		return nil, err
	}
	err = eachPicture(ctx, opened, []question.Part{item.Part}, func(_ int, picture *imagefile.Picture) (err error) {
		data, err = picture.Render(ctx, Full)
		return err
	})
	return data, err
}
