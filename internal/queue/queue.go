// Package queue decides who gets which image. It is a synchronous state machine
// with no SQL, clock or model of its own, shared by the server and by simulations.
//
// Images are rows, numbered from 0 in the order in which they were added. Its driver loops:
//
//	request := q.Request(now, 0)
//	q.Offer(request, models.Choose(request.Count, request.Held, eligible))
//	lease, outcome := q.Take(person, now)
//	q.SetState(lease.Row, queue.Done)
//	q.Learnt(1)
package queue

import (
	"math/rand/v2"
	"time"

	"labeler/internal/question"
)

// How long an image stays with one person, and away from one who skipped it.
const (
	LeaseTime = 10 * time.Minute
	SkipTime  = time.Hour
)

// Kind is why an image was handed out.
type Kind uint8

// The kinds of lease.
const (
	// Chosen images are the model's picks.
	Chosen Kind = iota
	// Audit images are drawn uniformly at random.
	Audit
	// SecondOpinion images already have one person's label.
	SecondOpinion
	// Screen images are held together for a grid.
	Screen
)

// State is whether an image needs a label.
type State uint8

// The states of a row.
const (
	Open State = iota
	// Done rows have every answer, or cannot be shown.
	Done
)

// Lease is an image held for one person for a while.
type Lease struct {
	Row     int
	Person  question.PersonID
	Kind    Kind
	Expires time.Time
}

// Queue holds the state of every image. It is not safe for concurrent use.
type Queue struct {
	random *rand.Rand
	draws  []float64
	states []State
	// selectable caches which rows the model may pick, and open how many they are.
	selectable []bool
	open       int

	leases map[int]Lease
	picks
	audits
	returns
	seconds
}

// New returns an empty queue that reserves no audit images until Reserve is called.
func New(seed uint64) *Queue {
	return &Queue{
		random:  rand.New(rand.NewPCG(seed, 0)),
		leases:  map[int]Lease{},
		returns: returns{skipped: map[int]*skip{}},
		seconds: seconds{firstBy: map[int]question.PersonID{}, waiting: map[question.PersonID][]int{}, passed: map[opinion]bool{}},
	}
}

// Len returns the number of rows.
func (q *Queue) Len() int { return len(q.draws) }

// Add is AddTo for the first batch.
func (q *Queue) Add(draw float64) { q.AddTo(0, draw) }

// AddTo appends an open row to a batch. Its draw is uniform in [0, 1); the lowest draws are the audit images.
func (q *Queue) AddTo(batch int, draw float64) {
	row := len(q.draws)
	q.draws = append(q.draws, draw)
	q.states = append(q.states, Open)
	q.selectable = append(q.selectable, false)
	q.enrol(row, batch)
	q.refresh(row)
}

// SetState records whether a row needs a label. Done also ends its lease.
func (q *Queue) SetState(row int, state State) {
	if state == Done && q.states[row] != Done {
		delete(q.leases, row)
		delete(q.skipped, row)
		q.dropPick(row)
	}
	q.countState(row, state)
	q.states[row] = state
	q.refresh(row)
}

// Selectable reports whether a row is free to be picked: open, not reserved, and with nobody.
func (q *Queue) Selectable(row int) bool { return q.selectable[row] }

// Leased returns how many images are with someone.
func (q *Queue) Leased(now time.Time) int {
	q.expire(now)
	return len(q.leases)
}

// Holder returns the person to whom a row is leased, or 0.
func (q *Queue) Holder(row int, now time.Time) question.PersonID {
	if lease := q.leases[row]; now.Before(lease.Expires) {
		return lease.Person
	}
	return 0
}

// Release gives back a row that the person holds, with or without having labelled it.
func (q *Queue) Release(row int, person question.PersonID) {
	if lease, ok := q.leases[row]; ok && lease.Person == person {
		delete(q.leases, row)
		if lease.Kind == Audit {
			q.owed = max(q.owed, 1)
		}
		q.refresh(row)
	}
}

// Renew has a lease end at its Expires, taking the row again if it was given up.
// It reports false if the row is with someone else or needs no label.
func (q *Queue) Renew(lease Lease, now time.Time) bool {
	q.expire(now)
	_, secondWanted := q.firstBy[lease.Row]
	needed := q.states[lease.Row] == Open || lease.Kind == SecondOpinion && secondWanted
	if held, leased := q.leases[lease.Row]; !needed || leased && held.Person != lease.Person {
		return false
	}
	q.put(lease)
	return true
}

// Hold leases to a person those of the rows that nobody else has, audit images excepted, and returns them.
func (q *Queue) Hold(rows []int, person question.PersonID, now time.Time) (held []int) {
	q.expire(now)
	for _, row := range rows {
		if q.Holdable(row, person) {
			q.grant(row, person, Screen, now)
			held = append(held, row)
		}
	}
	return held
}

// Holdable reports whether Hold would give the row to the person.
func (q *Queue) Holdable(row int, person question.PersonID) bool {
	if q.selectable[row] {
		return true
	}
	lease, leased := q.leases[row]
	return q.states[row] == Open && !q.Reserved(row) && (!leased || lease.Person == person)
}

func (q *Queue) grant(row int, person question.PersonID, kind Kind, now time.Time) Lease {
	return q.put(Lease{Row: row, Person: person, Kind: kind, Expires: now.Add(LeaseTime)})
}

func (q *Queue) put(lease Lease) Lease {
	q.leases[lease.Row] = lease
	q.dropPick(lease.Row)
	q.refresh(lease.Row)
	return lease
}

func (q *Queue) expire(now time.Time) {
	for row, lease := range q.leases {
		if !now.Before(lease.Expires) {
			q.Release(row, lease.Person)
		}
	}
	q.expireSkips(now)
}

// free reports whether a row is open and neither leased nor set aside.
func (q *Queue) free(row int) bool {
	_, leased := q.leases[row]
	return q.states[row] == Open && !leased && q.skipped[row] == nil
}

// refresh must follow every change to a row.
func (q *Queue) refresh(row int) {
	now := q.free(row) && !q.Reserved(row) && !q.picked(row)
	if now != q.selectable[row] {
		q.selectable[row] = now
		if now {
			q.open++
		} else {
			q.open--
		}
	}
}
