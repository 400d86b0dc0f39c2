package project

import (
	"errors"
	"slices"
	"sync"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

var errInterrupted = errors.New("another request failed while this one was being stored; try again")

// write is an action on its way to the database.
type write struct {
	action db.Action
	// build returns its labels, from what the ledger says of its images. Nil images stand for any.
	build  func(*ledger.Ledger) ([]question.Label, error)
	images []question.ImageID

	// done is closed once id and err are the outcome.
	done chan struct{}
	id   question.ActionID
	err  error
}

// writeQueue holds the writes that wait for the disk. They share a transaction,
// since a team can label faster than a busy disk syncs.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*write
}

func (q *writeQueue) add(w *write) {
	w.done = make(chan struct{})
	w.err = errInterrupted
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, w)
}

// takeGroup removes the oldest writes, up to one that must see the labels of an earlier one.
func (q *writeQueue) takeGroup() []*write {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := map[question.ImageID]bool{}
	size := 0
	for _, w := range q.waiting {
		if size > 0 && (w.images == nil || slices.ContainsFunc(w.images, func(id question.ImageID) bool { return taken[id] })) {
			break
		}
		size++
		if w.images == nil {
			break
		}
		for _, id := range w.images {
			taken[id] = true
		}
	}
	group := slices.Clone(q.waiting[:size])
	q.waiting = slices.Delete(q.waiting, 0, size)
	return group
}
