package queue

import "labeler/internal/question"

// seconds are labelled images that wait for another person's blind opinion.
type seconds struct {
	firstBy map[int]question.PersonID
	// waiting lists rows by who labelled them first. Rows that left firstBy are dropped when next seen.
	waiting map[question.PersonID][]int
	passed  map[opinion]bool
	// secondWasLast spaces second opinions out, so that a backlog does not stop the learning.
	secondWasLast bool
}

type opinion struct {
	row    int
	person question.PersonID
}

// WantSecond has a done row handed to anyone but the person who labelled it.
func (q *Queue) WantSecond(row int, first question.PersonID) {
	if by, ok := q.firstBy[row]; !ok || by != first {
		q.firstBy[row] = first
		q.waiting[first] = append(q.waiting[first], row)
	}
}

// DropSecond undoes WantSecond.
func (q *Queue) DropSecond(row int) { delete(q.firstBy, row) }

// nextSecond returns the lowest of the rows that have waited longest behind each other person, or -1.
func (q *Queue) nextSecond(person question.PersonID) int {
	next := -1
	for first, rows := range q.waiting {
		wanted := func(row int) bool { by, ok := q.firstBy[row]; return ok && by == first }
		for len(rows) > 0 && !wanted(rows[0]) {
			rows = rows[1:]
		}
		if q.waiting[first] = rows; first == person {
			continue
		}
		for _, row := range rows {
			if _, leased := q.leases[row]; wanted(row) && !leased && !q.passed[opinion{row, person}] {
				if next < 0 || row < next {
					next = row
				}
				break
			}
		}
	}
	return next
}
