package exchange

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/schema"
)

// Importer is the person to whom labels go if a file names no annotator.
const Importer = "import"

// maxAnnotators keeps a column of something else, headed annotator, from filling the team.
const maxAnnotators = 10_000

// ImportOptions say how to import.
type ImportOptions struct {
	// Test imports a test set, which measures the model and never teaches it.
	Test bool
	// DryRun reports what would be imported, and stores no label or question.
	DryRun bool
	// Person is who imports, and so can undo it; by default the Importer.
	Person schema.PersonID
}

// Import stores the labels of the file that read returns, all or none.
// Read is given the project's questions, to pass on as ReadOptions.Known.
func Import(ctx context.Context, d *db.DB, images Images, read func(known schema.Questions) (*File, error), options ImportOptions) (*Report, error) {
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
	if err := p.findImages(ctx, images); err != nil {
		return nil, err
	}
	if err := p.mergeRows(); err != nil {
		return nil, err
	}
	people, err := d.People(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.compare(people); err != nil {
		return nil, err
	}
	p.report.finish(l.Questions(), file)
	if options.DryRun {
		return p.report, nil
	}
	p.report.Action, err = p.store(ctx, d, options.Person)
	return p.report, err
}

// plan takes a file's rows step by step to the labels that are to be stored.
type plan struct {
	file   *File
	ledger *ledger.Ledger
	report *Report
	now    time.Time

	rows   []placedRow
	labels []schema.Label
	// names holds the annotator of each label.
	names []string
}

// placedRow is a row whose image has been found.
type placedRow struct {
	*Row
	path  string
	image schema.ImageID
}

// markTestSet applies --test: to the rows that the file itself holds back if there are any, or else to all.
func (p *plan) markTestSet(test bool) {
	if !test {
		return
	}
	rows := p.file.Rows
	if slices.ContainsFunc(rows, func(row Row) bool { return row.Test }) {
		p.file.Rows = slices.DeleteFunc(rows, func(row Row) bool { return !row.Test })
		if others := len(rows) - len(p.file.Rows); others > 0 {
			p.report.notef("Left out of the test set: %s whose split is not test.", count(others, "row"))
		}
	}
	for i := range p.file.Rows {
		p.file.Rows[i].Test = true
	}
}

func (p *plan) findImages(ctx context.Context, images Images) error {
	var paths []string
	for file := range images.Files() {
		paths = append(paths, file.Path)
	}
	indices, unmatched := Match(p.file.Rows, paths)
	if len(unmatched) > 0 && len(unmatched) == len(indices) {
		return invalid("no row matches an image in %s; %s %d names %.200s: %s", images.Location(), p.file.Unit, unmatched[0].Line, unmatched[0].Path, unmatched[0].Reason)
	}
	p.report.Unmatched = unmatched
	matched := make(map[string]schema.ImageID, len(indices))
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
func (p *plan) check(row *Row, image schema.Image) (err error) {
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
		if row.Annotator, err = schema.PersonName(row.Annotator); err != nil {
			return schema.Invalidf(columnAnnotator, "%v", err)
		}
	}
	return p.file.Questions.Check(row.Verdict, image)
}

// mergeRows leaves one row for each image and annotator.
func (p *plan) mergeRows() error {
	type key struct {
		image     schema.ImageID
		annotator string
	}
	first := make(map[key]int, len(p.rows))
	merged := p.rows[:0]
	for _, row := range p.rows {
		k := key{row.image, cmp.Or(row.Annotator, Importer)}
		at, seen := first[k]
		if !seen {
			first[k], merged = len(merged), append(merged, row)
			continue
		}
		kept := merged[at]
		kept.Test = kept.Test || row.Test
		switch {
		case !contradicts(kept.Verdict, row.Verdict):
			kept.Verdict = row.Over(kept.Verdict)
		case !row.At.IsZero() && row.At.Before(kept.At):
		case !kept.At.IsZero() && row.At.After(kept.At):
			kept.Verdict, kept.At = row.Over(kept.Verdict), row.At
		case row.path != kept.path:
			p.report.leaveOut(row.Row, fmt.Sprintf("it is a copy of %s, which %s %d answers differently", kept.path, p.file.Unit, kept.Line))
			continue
		default:
			return invalid("%[1]ss %d and %d give different answers for %s; remove one", p.file.Unit, kept.Line, row.Line, row.path)
		}
		p.report.Repeated++
	}
	p.rows = merged
	return nil
}

// compare keeps the rows that tell the project something new.
func (p *plan) compare(people []schema.Person) error {
	ids, annotators := map[string]schema.PersonID{}, map[string]bool{}
	for _, person := range people {
		ids[person.Name] = person.ID
	}
	for _, row := range p.rows {
		name := cmp.Or(row.Annotator, Importer)
		earlier, consensus := p.ledger.LabelBy(row.image, ids[name]), p.ledger.Consensus(row.image)
		inPlace := !row.Test || consensus.Purpose == schema.Test
		// An exported consensus bears one person's name, or none, and is not a new label of theirs.
		isConsensus := says(consensus.Verdict, row.Verdict) && (row.Annotator == "" || consensus.Person == ids[name])
		switch {
		case inPlace && (says(earlier.Verdict, row.Verdict) || isConsensus):
			p.report.Unchanged++
			continue
		case !earlier.Empty() && !row.At.IsZero() && row.At.Before(earlier.At) && contradicts(earlier.Verdict, row.Verdict):
			p.report.Outdated++
			continue
		case !earlier.Empty():
			p.report.Changed++
		case consensus.Labels > 0 && contradicts(consensus.Verdict, row.Verdict):
			p.report.Added++
			p.report.Disputed++
		default:
			p.report.Added++
		}
		label := schema.Label{
			Image: row.image, Verdict: row.Over(earlier.Verdict), Settles: row.Settles || earlier.Settles,
			At: pick(row.At.IsZero() || (!earlier.Empty() && !row.At.After(earlier.At)), p.now, row.At), Purpose: cmp.Or(consensus.Purpose, schema.Training),
		}
		if row.Test {
			label.Purpose = schema.Test
			p.report.Test++
		}
		p.labels, p.names, annotators[name] = append(p.labels, label), append(p.names, name), true
	}
	if p.report.Annotators = slices.Sorted(maps.Keys(annotators)); len(annotators) > maxAnnotators {
		return invalid("the file names more than %d annotators", maxAnnotators)
	}
	return nil
}

// says reports whether a stored verdict already holds all that a row gives.
func says(stored, given schema.Verdict) bool {
	return !contradicts(stored, given) && !slices.ContainsFunc(given.Answers, func(a schema.Answer) bool { return !stored.Covers(a.Question) })
}

func (p *plan) store(ctx context.Context, d *db.DB, importer schema.PersonID) (schema.ActionID, error) {
	imported := db.Import{Person: importer, Fallback: Importer, At: p.now, Labels: p.labels, Annotators: p.names}
	return d.StoreImport(ctx, imported, func(questions *schema.Questions) error {
		// Classes are known by id, so ones that were added meanwhile would change the meaning of the file's.
		if !reflect.DeepEqual(*questions, p.ledger.Questions()) && len(*questions)+len(p.ledger.Questions()) > 0 {
			return schema.Errorf(schema.Conflict, "the questions were changed during the import, so nothing was stored; run it again")
		}
		*questions = p.file.Questions
		return nil
	})
}
