package ledger

import (
	"slices"

	"labeler/internal/question"
)

// turn moves the points that were placed before an image's orientation changed, and returns the labelled images among those turned.
func (l *Ledger) turn(turns []question.Turn) (touched []question.ImageID) {
	for _, turn := range turns {
		if l.record(turn.Image).latest == 0 {
			continue
		}
		if touched == nil {
			l.log = slices.Clone(l.log) // readers of Log hold the old one
		}
		for next := l.record(turn.Image).latest; next != 0; next = l.earlier[next-1] {
			if label := &l.log[next-1]; label.ID <= turn.LastLabel {
				label.Answers = turn.Answers(label.Answers)
			}
		}
		l.reconsider(turn.Image)
		touched = append(touched, turn.Image)
	}
	return touched
}
