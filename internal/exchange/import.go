// Package exchange imports label files into a project, and exports its labels. The formats are in labelfile.
package exchange

import (
	"context"
	"slices"
	"time"

	"labeler/internal/db"
	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

// importer is the person to whom labels go if a file names no annotator.
const importer = "import"

// maxAnnotators keeps a column of something else, headed annotator, from filling the team.
const maxAnnotators = 10_000

// ImportOptions say how to import.
type ImportOptions struct {
	// Test imports a test set, which measures the model and never teaches it.
	Test bool
	// DryRun reports what would be imported, and stores no label or question.
	DryRun bool
	// Person is who imports, and so can undo it; by default the person named "import".
	Person question.PersonID
}

// Import stores the labels of the file that read returns, all or none.
// Read is given the project's questions, to pass on as ReadOptions.Known.
func Import(ctx context.Context, d *db.DB, images Images, read func(known question.Questions) (*labelfile.File, error), options ImportOptions) (*Report, error) {
	l, err := ledger.Load(ctx, d)
	if err != nil {
		return nil, err
	}
	file, err := read(l.Questions())
	if err != nil {
		return nil, err
	}
	p := &plan{file: file, ledger: l, report: newReport(file, options), now: time.Now()}
	p.markTestSet(options.Test)
	if options.DryRun {
		images = &previewImages{Images: images, frames: map[question.ImageID][]question.Image{}}
	}
	if err := p.findImages(ctx, images); err != nil {
		return nil, err
	}
	p.dropOldNames()
	if err := p.mergeRows(); err != nil {
		return nil, err
	}
	if err := p.compare(ctx, d, options.Person); err != nil {
		return nil, err
	}
	p.report.finish(l.Questions(), file)
	if options.DryRun {
		return p.report, nil
	}
	// Fields go first, since storing them again is harmless if the labels fail.
	if err := p.storeFields(ctx, images); err != nil {
		return nil, err
	}
	p.report.Action, err = p.store(ctx, d, options.Person)
	return p.report, err
}

// plan takes a file's rows step by step to the labels that are to be stored.
type plan struct {
	file   *labelfile.File
	ledger *ledger.Ledger
	report *Report
	now    time.Time

	rows   []placedRow
	fields fields.Table
	labels []question.Label
	// names lists the annotators. The Person of a label is a position in it.
	names []string
}

// placedRow is a row whose image has been found.
type placedRow struct {
	*labelfile.Row
	path  string
	image question.ImageID
}

// markTestSet applies --test: to the rows that the file itself holds back if there are any, or else to all.
func (p *plan) markTestSet(test bool) {
	if !test {
		return
	}
	rows := p.file.Rows
	if slices.ContainsFunc(rows, func(row labelfile.Row) bool { return row.Test }) {
		p.file.Rows = slices.DeleteFunc(rows, func(row labelfile.Row) bool { return !row.Test })
		if others := len(rows) - len(p.file.Rows); others > 0 {
			p.file.Notes.Addf("Left out of the test set: %s whose split is not test.", phrase.Count(others, "row"))
		}
	}
	for i := range p.file.Rows {
		p.file.Rows[i].Test = true
	}
}

func (p *plan) store(ctx context.Context, d *db.DB, person question.PersonID) (question.ActionID, error) {
	return d.StoreImport(ctx, db.Import{
		Person: person, Fallback: importer, At: p.now, Labels: p.labels, Annotators: p.names,
		Questions: db.QuestionChange{Before: p.ledger.Questions(), After: p.file.Questions},
	})
}
