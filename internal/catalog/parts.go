package catalog

import (
	"context"

	"labeler/internal/db"
	"labeler/internal/question"
)

// Parts lists the frames, clips and boxes of a source, withdrawn ones too, in the order of their ids.
func (c *Catalog) Parts(source question.ImageID) []question.Image {
	c.mu.RLock()
	defer c.mu.RUnlock()
	var parts []question.Image
	for _, id := range c.index.partsOf[int32(source)] {
		parts = append(parts, c.index.describe(question.ImageID(id)))
	}
	return parts
}

// AddParts makes items of parts of a source, unless they are already, and returns their ids.
// The next pass embeds them: a server calls Want and Rescan.
func (c *Catalog) AddParts(ctx context.Context, source question.ImageID, parts ...question.Part) ([]question.ImageID, error) {
	image, ok := c.Image(source)
	if !ok || image.Source != source {
		return nil, question.Errorf(question.NotFound, "there is no file with the id %d", source)
	}
	s, present := c.lastSighting(source)
	if !present {
		return nil, question.Errorf(question.NotFound, "%s has been moved, deleted or overwritten", image.Path)
	}
	s.parts = partRows(parts)
	if err := c.record(ctx, []sighting{s}); err != nil {
		return nil, err
	}
	bySuffix := map[string]question.ImageID{}
	for _, part := range c.Parts(source) {
		bySuffix[part.Suffix()] = part.ID
	}
	ids := make([]question.ImageID, len(parts))
	for i, part := range parts {
		ids[i] = bySuffix[part.Suffix()]
	}
	return ids, nil
}

// lastSighting recalls what is known of a source and its file, if a file holds it.
func (c *Catalog) lastSighting(source question.ImageID) (s sighting, present bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	img := x.item(int32(source))
	if !img.present {
		return s, false
	}
	return sighting{file: img.file, stamp: x.files[img.file].stamp, content: x.imageRow(int32(source)), recalled: true}, true
}

func partRows(parts []question.Part) []db.PartRow {
	rows := make([]db.PartRow, len(parts))
	for i, part := range parts {
		rows[i].Part = part
	}
	return rows
}
