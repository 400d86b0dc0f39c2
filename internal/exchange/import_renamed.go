package exchange

import (
	"slices"

	"labeler/internal/question"
)

// dropOldNames takes out the answers that only repeat an image's classes by names that have since passed to other
// classes. Read by today's names, they would look like corrections.
func (p *plan) dropOldNames() {
	questions := p.ledger.Questions()
	today := questions.NamesCheck()
	for _, q := range questions {
		reused := q.ReusedNames()
		if len(reused) == 0 {
			continue
		}
		var inOldNames []placedRow
		inNewNames := 0
		for _, row := range p.rows {
			answer, _ := row.Answers.For(q.ID)
			given := answer.Classes()
			if row.NamesCheck == today || !slices.ContainsFunc(reused, func(name question.ReusedName) bool { return slices.Contains(given, name.Now) }) {
				continue
			}
			past := p.pastClasses(row.image, q.ID)
			if slices.ContainsFunc(past, func(held []question.ClassID) bool { return spelledAs(held, given, reused) }) {
				inOldNames = append(inOldNames, row)
			} else if slices.ContainsFunc(past, func(held []question.ClassID) bool { return slices.Equal(held, given) }) {
				inNewNames++
			}
		}
		// Class folders and the like do not show that labeler wrote them, so there the greater part decides.
		mayBeOldExport := p.file.Exported || !p.file.IsPlainTable() && len(inOldNames) >= inNewNames
		if len(inOldNames) == 0 || !mayBeOldExport {
			continue
		}
		for _, row := range inOldNames {
			row.Answers = slices.DeleteFunc(row.Answers, func(a question.Answer) bool { return a.Question == q.ID })
		}
		p.file.Notes.Addf("%s: some names have passed from one class to another, and the file may be older than that. "+
			"Rows that give an image's class by its old name, such as that of %q, change nothing. To change those, edit a new CSV export.", q.Name, inOldNames[0].path)
	}
}

// pastClasses lists the classes of each answer that an export may have given for an image.
func (p *plan) pastClasses(image question.ImageID, q question.QuestionID) (past [][]question.ClassID) {
	add := func(verdict question.Verdict) {
		if answer, answered := verdict.Answers.For(q); answered {
			past = append(past, answer.Classes())
		}
	}
	for _, label := range p.ledger.PastLabels(image) {
		add(label.Verdict)
	}
	for _, state := range p.ledger.PastConsensus(image) {
		add(state.Verdict)
	}
	return past
}

// spelledAs reports whether some classes, written in names that they once had, are read today as those others.
func spelledAs(held, read []question.ClassID, reused []question.ReusedName) bool {
	leadsTo := func(was, now question.ClassID) bool {
		return was == now || slices.ContainsFunc(reused, func(name question.ReusedName) bool { return name.Was == was && name.Now == now })
	}
	for _, was := range held {
		if !slices.ContainsFunc(read, func(now question.ClassID) bool { return leadsTo(was, now) }) {
			return false
		}
	}
	for _, now := range read {
		if !slices.ContainsFunc(held, func(was question.ClassID) bool { return leadsTo(was, now) }) {
			return false
		}
	}
	return !slices.Equal(held, read)
}
