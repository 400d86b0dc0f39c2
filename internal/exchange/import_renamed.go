package exchange

import (
	"slices"

	"labeler/internal/question"
)

// classOf names a class across questions.
type classOf struct {
	question question.QuestionID
	class    question.ClassID
}

// formerOwners maps each class that has taken over another's name to that other, if the file never gives
// the other. Such a file was written before the name changed hands.
func (p *plan) formerOwners() map[classOf]question.ClassID {
	given := map[classOf]bool{}
	for _, row := range p.rows {
		for _, answer := range row.Answers {
			for _, class := range answer.Classes() {
				given[classOf{answer.Question, class}] = true
			}
		}
	}
	owners := map[classOf]question.ClassID{}
	for _, q := range p.ledger.Questions() {
		for _, former := range q.Classes {
			owner := q.Resolve(former.ID)
			for _, name := range former.FormerNames {
				if heir := q.ClassByName(name); heir != owner && !given[classOf{q.ID, owner}] {
					owners[classOf{q.ID, heir}] = owner
				}
			}
		}
	}
	return owners
}

// saidByFormerNames reports whether an answer is the exported one, in the names that its classes had then.
func (c *comparison) saidByFormerNames(exported, part question.Verdict) bool {
	if len(c.owners) == 0 || len(part.Answers) == 0 {
		return false
	}
	answer := part.Answers[0]
	var meant []question.ClassID
	for _, class := range answer.Classes() {
		if owner, renamed := c.owners[classOf{answer.Question, class}]; renamed {
			class = owner
		}
		meant = append(meant, class)
	}
	written, _ := exported.Answers.For(answer.Question)
	return len(meant) > 0 && slices.Equal(slices.Sorted(slices.Values(meant)), slices.Sorted(slices.Values(written.Classes())))
}
