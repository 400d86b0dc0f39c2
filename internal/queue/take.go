package queue

import (
	"time"

	"labeler/internal/question"
)

// Outcome is the result of asking for an image.
type Outcome uint8

// The outcomes of Take.
const (
	Granted Outcome = iota
	// Choosing means that the model has yet to offer a pick. Ask again after Offer, or call TakeAny.
	Choosing
	// Nothing means that every image is done or with someone.
	Nothing
)

// crowd is the size of a team that never waits for a pick. Its picks run out only
// in a rare long step of the model, which would otherwise stall many people at once.
const crowd = 24

// Take leases the next image to a person.
func (q *Queue) Take(person question.PersonID, now time.Time) (Lease, Outcome) {
	return q.take(person, now, q.exhausted || q.people >= crowd)
}

// TakeAny is Take with a random image in place of a pick that is not ready.
func (q *Queue) TakeAny(person question.PersonID, now time.Time) (Lease, Outcome) {
	return q.take(person, now, true)
}

func (q *Queue) take(person question.PersonID, now time.Time, anyWillDo bool) (Lease, Outcome) {
	q.expire(now)
	row, kind := q.next(person)
	if row < 0 && q.open > 0 {
		if !anyWillDo {
			return Lease{}, Choosing
		}
		row, kind = q.randomRow(), Chosen
	}
	if row < 0 {
		if row, kind = q.lastResort(person); row < 0 {
			return Lease{}, Nothing
		}
	}
	q.pace(kind)
	q.secondWasLast = kind == SecondOpinion
	return q.grant(row, person, kind, now), Granted
}

// next returns the row that is due, or -1.
func (q *Queue) next(person question.PersonID) (int, Kind) {
	if q.AuditDue() {
		if row := q.nextAudit(person); row >= 0 {
			return row, Audit
		}
	}
	if row := q.nextSecond(person); row >= 0 && !q.secondWasLast {
		return row, SecondOpinion
	}
	if row := q.skippedByOthers(person, false); row >= 0 {
		return row, Chosen
	}
	q.releaseReserve()
	return q.nextPick(), Chosen
}

// lastResort sets pacing aside, since the only other answer is that nothing is left.
func (q *Queue) lastResort(person question.PersonID) (int, Kind) {
	if row := q.nextSecond(person); row >= 0 {
		return row, SecondOpinion
	}
	if row := q.nextAudit(person); row >= 0 {
		return row, Audit
	}
	row := q.oldestSkip(func(_ int, s *skip) bool { return !s.declined[person] })
	if row >= 0 && q.Reserved(row) {
		return row, Audit
	}
	return row, Chosen
}

// randomRow needs a selectable row to exist.
func (q *Queue) randomRow() int {
	// Stepping on from a random row would favour rows that follow done ones, so it is kept for a nearly done pool.
	row := q.random.IntN(len(q.draws))
	for tries := 0; tries < 100 && !q.selectable[row]; tries++ {
		row = q.random.IntN(len(q.draws))
	}
	for !q.selectable[row] {
		row = (row + 1) % len(q.draws)
	}
	return row
}
