package exchange

import "context"

func (p *plan) findImages(ctx context.Context, images Images) error {
	if len(p.file.FieldKeys) > 0 {
		return p.joinByFields(images.CurrentFields(), images.Items())
	}
	labels, described, err := p.file.Locate(ctx, images)
	if err != nil {
		return err
	}
	p.rows = make([]placedRow, len(labels))
	for i, label := range labels {
		p.rows[i] = placedRow{label.Row, label.File, label.Image}
	}
	return p.joinByImage(images.CurrentFields(), described)
}
