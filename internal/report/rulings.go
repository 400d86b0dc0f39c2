package report

import (
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

// Entry is one label in an image's history.
type Entry struct {
	question.Label
	// Counts says that it is its author's latest, and that they are not excluded.
	Counts bool
}

// History returns every label that an image has had, newest first.
func (t *Tracker) History(id question.ImageID) (entries []Entry) {
	t.project.ReadLedger(func(l *ledger.Ledger) {
		current := l.Current(id)
		for label := range l.History(id) {
			entries = append(entries, Entry{label, slices.ContainsFunc(current, func(c question.Label) bool { return c.ID == label.ID })})
		}
	})
	return entries
}

// ruledOn reports whether an admin has ruled on an image's answer to a question.
func ruledOn(l *ledger.Ledger, id question.ImageID, q question.QuestionID) bool {
	return l.Consensus(id).Settled && slices.ContainsFunc(l.Current(id), func(label question.Label) bool { return label.Settles && label.Covers(q) })
}
