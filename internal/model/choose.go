package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Choose returns the n rows to label next, each chosen as if the held rows and those before
// it had labels. A row must be eligible for the question whose turn it is; a labelled
// row is only passed over if eligible says so. There are fewer than n only if no more are left.
func (m *Online) Choose(n int, held []int, eligible func(q question.QuestionID, row int) bool) []int {
	if m.options.PredictOnly || len(m.tasks) == 0 {
		return nil
	}
	var picks []int
	take := func(i, count int) {
		open := func(row int) bool { return m.open(m.tasks[i].questions, row, eligible) }
		picks = append(picks, m.chooseFor(i, count, slices.Concat(held, picks), open)...)
	}
	turns := make([]int, len(m.tasks))
	for k := range n {
		turns[m.turn(len(held)+k)]++
	}
	for i, count := range turns {
		take(i, count)
	}
	// A question that has run out leaves its turns to the others.
	for i := range turns {
		take(i, n-len(picks))
	}
	return append(picks, m.beyondWorkingSet(n-len(picks), held, eligible)...)
}

// chooseFor has task i pick up to n open rows of the working set.
func (m *Online) chooseFor(i, n int, held []int, open func(row int) bool) []int {
	free := func(row int) bool { return open(row) && !slices.Contains(held, row) }
	if n == 0 || !slices.ContainsFunc(m.working.rows, free) {
		return nil
	}
	taken := slices.DeleteFunc(m.working.indices(held), func(at int) bool { return at == al.Outside })
	picked := m.learner(i).Choose(n, taken, func(at int) bool { return open(m.working.rows[at]) })
	return gatherRows(m.working.rows, picked)
}

func (m *Online) open(questions question.Questions, row int, eligible func(question.QuestionID, int) bool) bool {
	for i := range questions {
		if eligible(questions[i].ID, row) {
			return !m.options.Reserved(row)
		}
	}
	return false
}

// beyondWorkingSet makes up a shortfall with unscored rows, and then asks for a new working set.
func (m *Online) beyondWorkingSet(n int, held []int, eligible func(question.QuestionID, int) bool) []int {
	var picks []int
	for row := 0; len(picks) < n && row < m.pool.rows; row++ {
		if m.open(m.questions, row, eligible) && m.working.index(row) == al.Outside && !slices.Contains(held, row) {
			picks = append(picks, row)
			m.staleAt = min(m.staleAt, m.learnt()+1)
		}
	}
	return picks
}
