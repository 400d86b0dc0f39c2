package ledger

import (
	"iter"
	"slices"

	"labeler/internal/question"
)

// Marks are what an admin has decided about an image without answering for it.
// They are no part of its consensus, so no model learns from them and no estimate rests on them.
type Marks struct {
	// Accepted holds the model's guesses that were accepted, where people have given no answer.
	Accepted question.Verdict
	SetAside bool
}

// Empty reports whether the image has no mark.
func (m Marks) Empty() bool { return m.Accepted.Empty() && !m.SetAside }

// Marks returns an image's marks.
func (l *Ledger) Marks(id question.ImageID) Marks {
	if marks := l.record(id).marks; marks != nil {
		return *marks
	}
	return Marks{}
}

// Marked yields each image that has a mark, in order of id.
func (l *Ledger) Marked() iter.Seq2[question.ImageID, Marks] {
	return func(yield func(question.ImageID, Marks) bool) {
		for id, r := range l.mentioned() {
			if r.marks != nil && !yield(id, *r.marks) {
				return
			}
		}
	}
}

// foldMarks returns nil for an image that has none.
func (l *Ledger) foldMarks(id question.ImageID, people question.Verdict) *Marks {
	var marks Marks
	for _, label := range l.rows(id, func(label *question.Label) bool { return label.Purpose.IsMark() && l.counted(label) }) {
		switch label.Purpose {
		case question.Accepted:
			marks.Accepted = label.Over(marks.Accepted)
		case question.SetAside:
			marks.SetAside = true
		default:
			marks = Marks{}
		}
	}
	if !people.Empty() {
		ruledOut := l.questions.RuledOut(people.Over(marks.Accepted).Answers)
		answers := slices.DeleteFunc(slices.Clone(marks.Accepted.Answers), func(a question.Answer) bool {
			return people.Covers(a.Question) || slices.Contains(ruledOut, a.Question)
		})
		marks.Accepted = question.Verdict{Answers: answers}
	}
	if marks.Empty() {
		return nil
	}
	return &marks
}

func (c *Counts) addMarks(marks Marks, sign int) {
	if !marks.Accepted.Empty() {
		c.Accepted += sign
	}
	if marks.SetAside {
		c.SetAside += sign
	}
}

// LeakedTests counts the test images among some near-duplicates, if any of the others may be learnt from.
func (l *Ledger) LeakedTests(group []question.ImageID) (tests int) {
	inPool := false
	for _, id := range group {
		if consensus := l.Consensus(id); consensus.Purpose == question.Test {
			tests++
		} else if consensus.Labels > 0 || !l.Marks(id).SetAside {
			inPool = true
		}
	}
	if !inPool {
		return 0
	}
	return tests
}
