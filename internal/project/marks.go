package project

import (
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// closedByMarks reports whether an image that lacks an answer is not to be asked all the same.
func closedByMarks(l *ledger.Ledger, id question.ImageID) bool {
	marks := l.Marks(id)
	if marks.SetAside || marks.Accepted.Unnameable {
		return true
	}
	return !marks.Empty() && l.Consensus(id).Over(marks.Accepted).Complete(l.Questions())
}

// closedRows are the rows that marks keep from being asked. They count as unlabelled in
// their batches, since it is still the model that answers for them, and the audits that vouch for it.
type closedRows struct {
	rows    map[int]bool
	byBatch map[int]int
}

func (c *closedRows) set(row, batch int, closed bool) {
	switch {
	case closed == c.rows[row]:
	case closed:
		if c.rows == nil {
			c.rows = map[int]bool{}
			c.byBatch = map[int]int{}
		}
		c.rows[row] = true
		c.byBatch[batch]++
	default:
		delete(c.rows, row)
		c.byBatch[batch]--
	}
}
