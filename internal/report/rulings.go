package report

import (
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

// Entry is one label in an image's history.
type Entry struct {
	question.Label
	// Counts says that its answers are their author's latest, and that they are not excluded.
	Counts bool
}

// History returns the labels that an image has had and that are not undone, newest first.
func (t *Tracker) History(id question.ImageID) (entries []Entry) {
	t.project.ReadLedger(func(l *ledger.Ledger) {
		statements := l.Statements(id)
		for _, label := range l.History(id) {
			entries = append(entries, entriesOf(label, statements)...)
		}
	})
	return entries
}

// entriesOf parts a label's answers into those that still count and those that do not.
func entriesOf(label question.Label, statements []ledger.Statement) (entries []Entry) {
	counts := func(q question.QuestionID) bool {
		return slices.ContainsFunc(statements, func(s ledger.Statement) bool { return s.Label == label.ID && s.Question == q })
	}
	if label.Unnameable {
		return []Entry{{label, counts(0)}}
	}
	for _, counting := range []bool{true, false} {
		part := label
		part.Answers = slices.DeleteFunc(slices.Clone(label.Answers), func(a question.Answer) bool {
			return counts(a.Question) != counting || !counting && repeats(label, a, statements)
		})
		if len(part.Answers) > 0 {
			entries = append(entries, Entry{part, counting})
		}
	}
	if len(label.Withdraws) > 0 || label.ReplacesAll && label.Empty() {
		label.Answers = nil
		entries = append(entries, Entry{label, false})
	}
	return entries
}

// repeats reports whether an answer only said again what still counts from an earlier label.
func repeats(label question.Label, a question.Answer, statements []ledger.Statement) bool {
	return slices.ContainsFunc(statements, func(s ledger.Statement) bool {
		return s.Person == label.Person && s.Label < label.ID && s.Equal(a)
	})
}

// ruledOn reports whether an admin has ruled on an image's answer to a question.
func ruledOn(l *ledger.Ledger, id question.ImageID, q question.QuestionID) bool {
	return l.Consensus(id).Ruled(q)
}
