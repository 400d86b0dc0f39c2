package exchange

import (
	"cmp"
	"fmt"
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/question"
)

// mergeRows leaves one row for each image and annotator.
func (p *plan) mergeRows() error {
	type key struct {
		image     question.ImageID
		annotator string
	}
	first := make(map[key]int, len(p.rows))
	merged := p.rows[:0]
	for _, row := range p.rows {
		k := key{row.image, cmp.Or(row.Annotator, importer)}
		at, seen := first[k]
		if !seen {
			first[k], merged = len(merged), append(merged, row)
			continue
		}
		kept := merged[at]
		kept.Test = kept.Test || row.Test
		switch {
		case !labelfile.Contradicts(kept.Verdict, row.Verdict):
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
func (p *plan) compare(people []question.Person) error {
	ids, positions := map[string]question.PersonID{}, map[string]int{}
	for _, person := range people {
		ids[person.Name] = person.ID
	}
	for _, row := range p.rows {
		name := cmp.Or(row.Annotator, importer)
		earlier, consensus := p.ledger.LabelBy(row.image, ids[name]), p.ledger.Consensus(row.image)
		inPlace := !row.Test || consensus.Purpose == question.Test
		// An exported consensus bears one person's name, or none, and is not a new label of theirs.
		isConsensus := says(consensus.Verdict, row.Verdict) && (row.Annotator == "" || consensus.Person == ids[name])
		switch {
		case inPlace && (says(earlier.Verdict, row.Verdict) || isConsensus):
			p.report.Unchanged++
			continue
		case !earlier.Empty() && !row.At.IsZero() && row.At.Before(earlier.At) && labelfile.Contradicts(earlier.Verdict, row.Verdict):
			p.report.Outdated++
			continue
		case !earlier.Empty():
			p.report.Changed++
		case consensus.Labels > 0 && labelfile.Contradicts(consensus.Verdict, row.Verdict):
			p.report.Added++
			p.report.Disputed++
		default:
			p.report.Added++
		}
		label := question.Label{
			Image: row.image, Verdict: row.Over(earlier.Verdict), Settles: row.Settles || earlier.Settles,
			At: pick(row.At.IsZero() || (!earlier.Empty() && !row.At.After(earlier.At)), p.now, row.At), Purpose: cmp.Or(consensus.Purpose, question.Training),
		}
		if row.Test {
			label.Purpose = question.Test
			p.report.Test++
		}
		if _, listed := positions[name]; !listed {
			positions[name], p.names = len(p.names), append(p.names, name)
		}
		label.Person = question.PersonID(positions[name])
		p.labels = append(p.labels, label)
	}
	if p.report.Annotators = slices.Sorted(slices.Values(p.names)); len(p.names) > maxAnnotators {
		return invalid("the file names more than %d annotators", maxAnnotators)
	}
	return nil
}

// says reports whether a stored verdict already holds all that a row gives.
func says(stored, given question.Verdict) bool {
	return !labelfile.Contradicts(stored, given) && !slices.ContainsFunc(given.Answers, func(a question.Answer) bool { return !stored.Covers(a.Question) })
}
