package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"labeler/internal/boxes"
	"labeler/internal/db"
	"labeler/internal/question"
)

// misfitError says that a file is sound, but that the boxes given for it cannot be its own.
type misfitError struct{ error }

// boxParts places a detector's boxes in an open file. Of boxes that fall on the same pixels, the most confident stays.
func boxParts(ctx context.Context, opened media, found description, file *boxes.File) (parts []db.PartRow, err error) {
	placed, err := file.Place(found.width, found.height, found.orientation)
	if err != nil {
		return nil, misfitError{err}
	}
	taken := map[question.Part]bool{}
	for _, box := range placed {
		part, err := pictureOfBox(ctx, opened, box.Frame)
		if err != nil {
			return nil, err
		}
		if part.Box = box.Pixels; !taken[part] {
			taken[part] = true
			parts = append(parts, db.PartRow{Part: part, Confidence: box.Confidence, Category: box.Category})
		}
	}
	return parts, nil
}

// pictureOfBox returns the part that a box is cut from.
func pictureOfBox(ctx context.Context, opened media, frame *int) (question.Part, error) {
	file, isVideo := opened.(videoFile)
	if !isVideo {
		return question.Part{}, nil
	}
	film, err := file.film(ctx)
	switch {
	case err != nil:
		return question.Part{}, err
	case frame == nil:
		return question.Part{}, misfitError{errors.New("a box in it has no frame_number")}
	case *frame >= film.Frames:
		return question.Part{}, misfitError{fmt.Errorf("a box is in frame %d, and it has %d frames", *frame, film.Frames)}
	}
	return FramePart(film, *frame), nil
}

// addPendingBoxes adds to a sighting the boxes that await its file. Those that do not fit it become a warning.
func (c *Catalog) addPendingBoxes(ctx context.Context, s *sighting, opened media, found description) error {
	c.mu.RLock()
	pending := db.Detections{Path: c.index.file(s.file).path}
	pending.JSON = c.index.pendingBoxes[pending.Path]
	c.mu.RUnlock()
	if pending.JSON == "" {
		return nil
	}
	// Another process may have placed them, on a picture that has since been moved.
	still, err := c.db.StillPending(ctx, pending)
	if err != nil {
		return passError{err}
	}
	s.detections = pending
	if !still {
		return nil
	}
	var file boxes.File
	if err := json.Unmarshal([]byte(pending.JSON), &file); err != nil {
		return passError{err}
	}
	parts, err := boxParts(ctx, opened, found, &file)
	if _, misfit := errors.AsType[misfitError](err); misfit {
		s.content.Warning = "it has no boxes, since " + err.Error()
		return nil
	}
	s.parts = append(s.parts, parts...)
	s.listsAllBoxes = err == nil
	return err
}

// reviseBoxes makes a source's known boxes agree with a new list of them all.
func (m *rowMaker) reviseBoxes(source int32, parts []db.PartRow) {
	listed := map[question.Part]db.PartRow{}
	for _, part := range parts {
		listed[part.Part] = part
	}
	for _, id := range m.index.partsOf[source] {
		before := m.index.partOf(id)
		now, kept := listed[before.Part]
		row := before
		if row.Withdrawn = !kept; kept {
			row.Confidence = now.Confidence
			row.Category = now.Category
		}
		if before.IsBox() && row != before {
			m.rows.Parts = append(m.rows.Parts, row)
		}
	}
}

// RenderWhole is Render for the picture that a box is cut from. Any other item is its own.
func (c *Catalog) RenderWhole(ctx context.Context, id question.ImageID, size Size) (data []byte, contentType string, err error) {
	item, err := c.stored(id)
	if err != nil {
		return nil, "", err
	}
	item.Part = item.Unboxed()
	return c.renderPart(ctx, item, size)
}
