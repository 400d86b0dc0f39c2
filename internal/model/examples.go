package model

import (
	"slices"

	"labeler/internal/question"
)

// Example is all that is said of a row of the pool.
type Example struct {
	Row     int
	Verdict question.Verdict
}

func rowsOf(examples []Example) []int {
	rows := make([]int, len(examples))
	for i, e := range examples {
		rows[i] = e.Row
	}
	return rows
}

// history is the examples that a model has been taught. Its verdicts share their answers with the caller's.
type history struct {
	// examples only grows, so snapshots share it. A row comes again when it gains answers.
	examples []Example
	// latest holds, by row, one more than the position of its latest example.
	latest []int32
}

func (h *history) add(e Example) {
	h.examples = append(h.examples, e)
	h.latest[e.Row] = int32(len(h.examples))
}

func (h *history) verdict(row int) question.Verdict {
	if at := h.latest[row]; at > 0 {
		return h.examples[at-1].Verdict
	}
	return question.Verdict{}
}

// additions returns what now says beyond before, and whether it still says all that before did.
func additions(before, now question.Verdict) (added question.Verdict, onlyAdds bool) {
	if before.Empty() {
		return now, true
	}
	added.Answers = slices.DeleteFunc(slices.Clone(now.Answers), func(a question.Answer) bool { return before.Covers(a.Question) })
	return added, !before.Unnameable && before.Over(added).Equal(now)
}
