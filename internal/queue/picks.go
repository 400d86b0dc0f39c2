package queue

import (
	"slices"
	"time"

	"labeler/internal/question"
)

// picks are images chosen ahead, so that nobody waits for the model.
type picks struct {
	ready     []pick
	preferred []int
	// learnt counts the labels that the model has taken in.
	learnt int
	// exhausted says that the model found fewer rows than it was last asked for.
	exhausted bool
	// people counts those who held a lease at the last Request.
	people int
}

type pick struct {
	row    int
	learnt int
}

// Request is what the queue wants of the model. It shares no memory with the queue.
type Request struct {
	// Count is how many rows to pick, perhaps none.
	Count int
	// Held lists the rows that are about to be labelled, whose near-duplicates are worth little.
	Held []int
	// Selectable says, by row, which may be picked.
	Selectable []bool

	stale  []int
	learnt int
}

// Learnt records that the model has taken in more labels, which ages the picks made before.
func (q *Queue) Learnt(labels int) { q.learnt += labels }

// People counts those who held a lease at the last Request.
func (q *Queue) People() int { return q.people }

// batch is how many labels the model may let gather, since several cost it little more than one.
func (q *Queue) batch() int { return q.people / 4 }

// CanWait reports whether the model may put off learning so many labels: a team
// is at work, less than a batch has gathered, and more than two batches of picks are ready.
func (q *Queue) CanWait(unlearnt int) bool { return unlearnt < q.batch() && len(q.ready) > 2*q.batch() }

// Request returns what to ask of the model, given how many people are waiting for a pick.
// A pick is replaced once it is one label an annotator out of date.
func (q *Queue) Request(now time.Time, waiting int) Request {
	q.expire(now)
	q.releaseReserve()
	request := Request{learnt: q.learnt}
	people := map[question.PersonID]bool{}
	for row, lease := range q.leases {
		people[lease.Person] = true
		if lease.Kind == Chosen {
			request.Held = append(request.Held, row)
		}
	}
	slices.Sort(request.Held)
	q.people = len(people)
	for _, p := range q.ready {
		if q.learnt-p.learnt >= max(q.people, 1) {
			request.stale = append(request.stale, p.row)
		} else {
			request.Held = append(request.Held, p.row)
		}
	}
	wanted := 1 + 3*q.batch() + waiting - (len(q.ready) - len(request.stale))
	if request.Count = max(0, min(wanted, q.open+len(request.stale))); request.Count > 0 {
		request.Selectable = slices.Clone(q.selectable)
		for _, row := range request.stale {
			request.Selectable[row] = true
		}
	}
	return request
}

// Offer answers a Request with the model's picks, best first. Rows that were taken meanwhile are left out.
func (q *Queue) Offer(request Request, rows []int) {
	for _, row := range request.stale {
		q.dropPick(row)
		q.refresh(row)
	}
	for _, row := range rows {
		if q.selectable[row] {
			q.ready = append(q.ready, pick{row, request.learnt})
			q.refresh(row)
		}
	}
	q.exhausted = len(rows) < request.Count
}

// Prefer has the first of these rows that can be asked handed out before the model's picks,
// in place of those preferred so far. It returns how many that are, at most limit.
func (q *Queue) Prefer(rows []int, limit int) int {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !q.askable(row) })
	q.preferred = rows[:min(len(rows), limit)]
	return len(q.preferred)
}

// askable is true of a row that the model has picked, unlike selectable.
func (q *Queue) askable(row int) bool { return q.free(row) && !q.Reserved(row) }

func (q *Queue) nextPick() int {
	for ; len(q.preferred) > 0; q.preferred = q.preferred[1:] {
		if row := q.preferred[0]; q.askable(row) {
			return row
		}
	}
	if len(q.ready) == 0 {
		return -1
	}
	return q.ready[0].row
}

func (q *Queue) picked(row int) bool {
	return slices.ContainsFunc(q.ready, func(p pick) bool { return p.row == row })
}

func (q *Queue) dropPick(row int) {
	q.ready = slices.DeleteFunc(q.ready, func(p pick) bool { return p.row == row })
}
