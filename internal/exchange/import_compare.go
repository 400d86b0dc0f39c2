package exchange

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"labeler/internal/db"
	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// mergeRows leaves one row for each image and annotator, and others for their rulings and for answers that they gave at another time.
func (p *plan) mergeRows() error {
	type key struct {
		image     question.ImageID
		annotator string
		settles   bool
	}
	positions := make(map[key][]int, len(p.rows))
	merged := p.rows[:0]
	for _, row := range p.rows {
		k := key{row.image, cmp.Or(row.Annotator, importer), row.Settles}
		at := slices.IndexFunc(positions[k], func(i int) bool { return !givenApart(merged[i].Row, row.Row) })
		if at < 0 {
			positions[k] = append(positions[k], len(merged))
			merged = append(merged, row)
			continue
		}
		kept := merged[positions[k][at]]
		kept.Test = kept.Test || row.Test
		switch {
		case !labelfile.Contradicts(kept.Verdict, row.Verdict):
			kept.Verdict = row.Over(kept.Verdict)
		case !row.At.IsZero() && row.At.Before(kept.At):
		case !kept.At.IsZero() && row.At.After(kept.At):
			kept.Verdict = row.Over(kept.Verdict)
			kept.At = row.At
		case row.path != kept.path:
			p.report.leaveOut(row.Row, fmt.Sprintf("it is a copy of %s, which %s %d answers differently", kept.path, p.file.Unit, kept.Line))
			continue
		default:
			return invalid("%[1]ss %d and %d give different answers for %s; remove one", p.file.Unit, kept.Line, row.Line, row.path)
		}
		// One line of an export is read as a row for each answer that bears a name of its own.
		if row.Line != kept.Line {
			p.report.Repeated++
		}
	}
	p.rows = merged
	return nil
}

// givenApart reports whether two rows answer different questions, at different times.
func givenApart(a, b *labelfile.Row) bool {
	shared := a.Unnameable || slices.ContainsFunc(a.Answers, func(answer question.Answer) bool { return b.Covers(answer.Question) })
	return !shared && !a.At.Equal(b.At)
}

// outcome is what becomes of one answer in a file.
type outcome uint8

const (
	// known answers are in the project already.
	known outcome = iota
	// outdated answers have been replaced in the project since the file was written.
	outdated
	// own answers are stored as those of the row's annotator.
	own
	// overruling answers correct the export of what several people said, and are stored as the importer's ruling.
	overruling
)

// comparison sets a file's rows against the project, answer by answer.
type comparison struct {
	*plan
	ids map[string]question.PersonID
	// positions finds a name in the plan's names.
	positions map[string]int
	importing string
	// imports and rowsOf are filled in only for labeler's own export.
	imports map[question.ActionID]bool
	rowsOf  map[question.ImageID][]*labelfile.Row
}

// compare keeps the answers that tell the project something new.
func (p *plan) compare(ctx context.Context, d *db.DB, person question.PersonID) error {
	names, err := d.PersonNames(ctx)
	if err != nil {
		return err
	}
	c := &comparison{plan: p, ids: map[string]question.PersonID{}, positions: map[string]int{}, importing: cmp.Or(names[person], importer)}
	for id, name := range names {
		c.ids[name] = id
	}
	if p.file.Exported && len(p.ledger.Log()) > 0 {
		if c.imports, err = d.ImportIDs(ctx); err != nil {
			return err
		}
		c.rowsOf = map[question.ImageID][]*labelfile.Row{}
		for _, row := range p.rows {
			c.rowsOf[row.image] = append(c.rowsOf[row.image], row.Row)
		}
	}
	for _, row := range p.rows {
		c.take(row)
	}
	if p.report.Annotators = slices.Sorted(slices.Values(p.names)); len(p.names) > maxAnnotators {
		return invalid("the file names more than %d annotators", maxAnnotators)
	}
	return nil
}

// take adds the labels that one row calls for, and counts it.
func (c *comparison) take(row placedRow) {
	name := cmp.Or(row.Annotator, importer)
	earlier := c.ledger.StatementsBy(row.image, c.ids[name])
	consensus := c.ledger.Consensus(row.image)
	var parts [overruling + 1]question.Verdict
	ruledOut := c.file.Questions.RuledOut(row.Answers)
	for _, part := range partsOf(row.Verdict) {
		if q := subjectOf(part); slices.Contains(ruledOut, q) {
			c.file.Notes.Addf("%s is left out of the rows that it does not apply to.", c.file.Questions.ByID(q).Name)
			continue
		}
		if c.file.Exported {
			c.dropUnaskedPoints(row, part)
		}
		result, exported := c.judgeExported(row, part)
		if !exported {
			result = judge(row, part, c.ids[name], earlier, consensus)
		}
		if !exported && result == own && c.wasTakenBack(row, part) {
			result = outdated
		}
		parts[result].Unnameable = part.Unnameable
		parts[result].Answers = append(parts[result].Answers, part.Answers...)
	}
	joinsTests := row.Test && consensus.Purpose != question.Test
	if joinsTests && len(earlier) == 0 && parts[own].Empty() {
		parts[own] = parts[known]
	}
	author := pick(parts[overruling].Empty(), name, c.importing)
	if c.ledger.Settings().Excludes(c.ids[author]) {
		c.report.Excluded++
	}
	switch {
	case !parts[overruling].Empty():
		c.report.Overruling++
		c.add(row, c.importing, question.Label{Verdict: parts[overruling], Settles: true, At: c.now})
		if parts[own].Empty() {
			return
		}
	case parts[own].Empty() && !parts[outdated].Empty():
		c.report.Outdated++
		return
	case parts[own].Empty() && !joinsTests:
		c.report.Unchanged++
		return
	}
	label := question.Label{Verdict: parts[own], Settles: row.Settles, At: row.At}
	replacesNoOlder := func(s ledger.Statement) bool {
		return (s.Unnameable() || label.Covers(s.Question)) && !row.At.After(s.At)
	}
	if row.At.IsZero() || slices.ContainsFunc(earlier, replacesNoOlder) {
		label.At = c.now
	}
	c.add(row, name, label)
	if len(earlier) > 0 {
		c.report.Changed++
		return
	}
	c.report.Added++
	if consensus.Labels > 0 && labelfile.Contradicts(consensus.Verdict, label.Verdict) {
		c.report.Disputed++
	}
}

// judge takes one answer of a row as its annotator's, whose standing answers are earlier.
func judge(row placedRow, part question.Verdict, person question.PersonID, earlier []ledger.Statement, consensus ledger.Consensus) outcome {
	q := subjectOf(part)
	for _, s := range earlier {
		switch same := says(s.Verdict(), part); {
		case same && (s.Ruling || !row.Settles):
			return known
		case !same && concerns(s, q) && !row.At.IsZero() && row.At.Before(s.At):
			return outdated
		}
	}
	// A consensus bears one person's name, or none, and is not a new label of theirs.
	source, _ := consensus.SourceOf(q)
	named := row.Annotator == "" || consensus.Person == person || source.Person == person
	if named && says(consensus.Verdict, part) && (source.Ruling || !row.Settles) {
		return known
	}
	return own
}

func (c *comparison) add(row placedRow, name string, label question.Label) {
	if _, listed := c.positions[name]; !listed {
		c.positions[name] = len(c.names)
		c.names = append(c.names, name)
	}
	label.Person = question.PersonID(c.positions[name])
	label.Image = row.image
	label.Purpose = c.ledger.PurposeFor(row.image, question.Training)
	if row.Test {
		label.Purpose = question.Test
		c.report.Test++
	}
	c.labels = append(c.labels, label)
}

// partsOf returns a verdict for each answer, or the one verdict "unnameable".
func partsOf(verdict question.Verdict) []question.Verdict {
	if verdict.Unnameable {
		return []question.Verdict{verdict}
	}
	parts := make([]question.Verdict, len(verdict.Answers))
	for i := range parts {
		parts[i].Answers = verdict.Answers[i : i+1]
	}
	return parts
}

// subjectOf returns the question that a part answers, or 0 for "unnameable".
func subjectOf(part question.Verdict) question.QuestionID {
	if part.Unnameable {
		return 0
	}
	return part.Answers[0].Question
}

// concerns reports whether a statement bears on a subject. "Unnameable" bears on every question.
func concerns(s ledger.Statement, q question.QuestionID) bool {
	return s.Question == q || s.Unnameable() || q == 0
}

// says reports whether a stored verdict already holds all that a row gives.
func says(stored, given question.Verdict) bool {
	return !labelfile.Contradicts(stored, given) && !slices.ContainsFunc(given.Answers, func(a question.Answer) bool {
		held, answered := stored.Answers.For(a.Question)
		return !answered || len(held.Points) < len(a.Points)
	})
}
