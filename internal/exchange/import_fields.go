package exchange

import (
	"context"
	"iter"

	"labeler/internal/catalog"
	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

// OfferFields has a file's reader keep the columns that are fields, and tells it which the project has to join by.
func OfferFields(options *labelfile.ReadOptions, known *catalog.Fields) {
	options.KeepFields = true
	options.KnownFields = known.Names()
	options.FolderFields = known.Settings().Levels
}

func (p *plan) joinByImage(known *catalog.Fields, rows []labelfile.Placed) error {
	p.fields = fields.Table{Columns: p.file.Fields}
	described := map[question.ImageID]bool{}
	for _, row := range rows {
		p.fields.Rows = append(p.fields.Rows, fields.Row{Image: row.Image, Values: row.Fields})
		described[row.Image] = true
	}
	p.report.Described = len(described)
	return p.checkFields(known)
}

// joinByFields lists the rows whose key no image has, since a name that is spelled otherwise would go unnoticed.
// They are stored all the same, for images that come later.
func (p *plan) joinByFields(known *catalog.Fields, items iter.Seq[question.Image]) error {
	p.fields = fields.Table{By: p.file.FieldKeys, Columns: p.file.Fields}
	for _, row := range p.file.Rows {
		p.fields.Rows = append(p.fields.Rows, fields.Row{Key: row.Key.Values, From: row.Key.From, To: row.Key.To, Values: row.Fields})
	}
	if err := p.checkFields(known); err != nil {
		return err
	}
	reached, described := known.Reach(p.fields, items)
	p.report.Described = described
	for i := range p.file.Rows {
		if !reached[i] {
			p.report.leaveOut(&p.file.Rows[i], "no image is described by this row yet")
		}
	}
	if described == 0 && len(p.file.Rows) > 0 {
		return invalid("the table is joined by %s, and no image has a value that it lists, such as %.80q", phrase.List(p.file.FieldKeys), p.file.Rows[0].Path)
	}
	return nil
}

// checkFields finds what would refuse the fields before any label is stored.
func (p *plan) checkFields(known *catalog.Fields) error {
	if len(p.fields.Rows) == 0 {
		return nil
	}
	p.report.Fields = p.fields.Columns
	_, err := known.Join(p.fields)
	return err
}

func (p *plan) storeFields(ctx context.Context, images Images) error {
	if len(p.fields.Rows) == 0 {
		return nil
	}
	return images.SetFieldTable(ctx, p.fields)
}
