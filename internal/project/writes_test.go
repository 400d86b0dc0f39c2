package project

import (
	"slices"
	"sync"
	"testing"
	"time"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

func TestWritesShareATransactionUntilOneDependsOnAnother(t *testing.T) {
	var q writeQueue
	for _, images := range [][]question.ImageID{{1}, {2, 3}, {4}, {3}, {1}, nil, {5}, {6}} {
		q.add(&write{images: images})
	}
	var sizes []int
	for group := q.takeGroup(); len(group) > 0; group = q.takeGroup() {
		sizes = append(sizes, len(group))
	}
	if want := []int{3, 2, 1, 2}; !slices.Equal(sizes, want) {
		t.Errorf("the groups have %v writes, want %v", sizes, want)
	}
}

// whileTheDiskIsBusy has the requests queue up in order, and returns their outcomes.
func (f *fixture) whileTheDiskIsBusy(requests ...Request) ([]question.ActionID, []error) {
	ids := make([]question.ActionID, len(requests))
	errs := make([]error, len(requests))
	queued := func() int {
		f.writes.mu.Lock()
		defer f.writes.mu.Unlock()
		return len(f.writes.waiting)
	}
	var senders sync.WaitGroup
	f.writing <- struct{}{}
	for i, request := range requests {
		senders.Go(func() { ids[i], errs[i] = f.Store(f.t.Context(), request) })
		for queued() <= i {
			time.Sleep(time.Millisecond)
		}
	}
	<-f.writing
	senders.Wait()
	return ids, errs
}

func TestRequestsThatWaitTogetherEndAsIfEachWereAlone(t *testing.T) {
	f := newFixture(t, 12)
	age := func(person question.PersonID, key string, image question.ImageID, value float64) Request {
		verdict := question.Verdict{Answers: question.Answers{{Question: 1, Value: value}}}
		return Request{Person: person, Kind: question.ByCorrection, Key: key, Edits: []Edit{{image, verdict}}}
	}
	ids, errs := f.whileTheDiskIsBusy(
		age(1, "k", 1, 10),
		age(2, "", 2, 1000), // out of range
		age(2, "", 3, 30),
		age(1, "k", 4, 40), // the key is used
		age(2, "", 3, 30),  // said already
		age(2, "", 3, 31),
	)
	for i, err := range errs {
		if (err != nil) != (i == 1) {
			t.Errorf("request %d ended in %v", i, err)
		}
	}
	if first := ids[0]; !slices.Equal(ids, []question.ActionID{first, 0, first + 1, first, first + 1, first + 2}) {
		t.Errorf("the actions are %v", ids)
	}
	f.restart()
	var stored []float64
	f.ReadLedger(func(l *ledger.Ledger) {
		for _, label := range l.Log() {
			stored = append(stored, label.Answers[0].Value)
		}
	})
	if want := []float64{10, 30, 31}; !slices.Equal(stored, want) {
		t.Errorf("the log holds %v, want %v", stored, want)
	}
}
