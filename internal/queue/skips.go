package queue

import (
	"time"

	"labeler/internal/question"
)

// returns are images that someone gave back. They are kept from the model,
// which would pick them again at once, and wait for another person.
type returns struct {
	skipped map[int]*skip
	turns   int
}

type skip struct {
	// declined has an entry for each person who gave the image back: true if they should not see it even last.
	declined map[question.PersonID]bool
	turn     int
	until    time.Time
}

// Skip gives a row back. The person sees it again only when nothing else is left, or after SkipTime.
func (q *Queue) Skip(row int, person question.PersonID, now time.Time) {
	q.giveBack(row, person, now, false)
}

// Decline gives back a row that the person has answered in part. They do not see it again within SkipTime.
func (q *Queue) Decline(row int, person question.PersonID, now time.Time) {
	q.giveBack(row, person, now, true)
}

func (q *Queue) giveBack(row int, person question.PersonID, now time.Time, declined bool) {
	if q.leases[row].Person == person {
		delete(q.leases, row)
	}
	if q.states[row] == Done {
		q.passed[opinion{row, person}] = true
		return
	}
	s := q.skipped[row]
	if s == nil {
		s = &skip{declined: map[question.PersonID]bool{}}
		q.skipped[row] = s
	}
	q.turns++
	s.declined[person], s.turn, s.until = declined, q.turns, now.Add(SkipTime)
	q.dropPick(row)
	q.refresh(row)
}

// skippedByOthers returns the oldest skipped row, reserved or not, that the person has not given back, or -1.
func (q *Queue) skippedByOthers(person question.PersonID, reserved bool) int {
	return q.oldestSkip(func(row int, s *skip) bool {
		_, mine := s.declined[person]
		return !mine && q.Reserved(row) == reserved
	})
}

func (q *Queue) oldestSkip(suits func(row int, s *skip) bool) int {
	oldest := -1
	for row, s := range q.skipped {
		if _, leased := q.leases[row]; !leased && suits(row, s) && (oldest < 0 || s.turn < q.skipped[oldest].turn) {
			oldest = row
		}
	}
	return oldest
}

func (q *Queue) expireSkips(now time.Time) {
	for row, s := range q.skipped {
		if !now.Before(s.until) {
			delete(q.skipped, row)
			q.refresh(row)
		}
	}
}
