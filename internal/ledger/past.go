package ledger

import (
	"slices"

	"labeler/internal/question"
)

// PastLabels returns every label that an image has had, oldest first: replaced, excluded and undone ones too.
func (l *Ledger) PastLabels(id question.ImageID) []question.Label {
	return slices.DeleteFunc(l.pastRows(id), func(row question.Label) bool { return row.Undoes != 0 })
}

// pastRows returns an image's labels and undos, oldest first, but for labels whose questions an undone import took away.
func (l *Ledger) pastRows(id question.ImageID) (rows []question.Label) {
	for next := l.record(id).latest; next != 0; next = l.earlier[next-1] {
		row := l.log[next-1]
		if row.Undoes == 0 && (row.Purpose.IsMark() || l.undone[next-1] && !l.questions.Allow(row.Answers)) {
			continue
		}
		row.Verdict = l.questions.Resolve(row.Verdict)
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return rows
}

// PastConsensus returns what an export may have said of an image after each of its labels and undos, oldest
// first. It cannot know when people were excluded, so it gives each state with and without them.
func (l *Ledger) PastConsensus(id question.ImageID) (states []Consensus) {
	var labels []question.Label
	undone := map[question.LabelID]bool{}
	for _, row := range l.pastRows(id) {
		if row.Undoes == 0 {
			labels = append(labels, row)
		} else {
			undone[row.Undoes] = !undone[row.Undoes]
		}
		standing := slices.DeleteFunc(slices.Clone(labels), func(label question.Label) bool { return undone[label.ID] })
		states = append(states, l.agree(standing))
		if len(l.settings.Excluded) > 0 {
			states = append(states, l.agree(slices.DeleteFunc(standing, func(label question.Label) bool { return !l.counted(&label) })))
		}
	}
	return states
}
