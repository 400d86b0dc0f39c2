package project

import (
	"context"
	"sync"
)

// inbox is how requests leave work for the training loop, and wait for its steps.
type inbox struct {
	// wake tells the loop that there is work.
	wake chan struct{}

	mu   sync.Mutex
	work work
	// settled says that, as of the last step, no fit was running or due.
	settled bool
}

// work is what has gathered for the loop's next step.
type work struct {
	// changed lists the rows whose consensus has changed.
	changed []int
	// waiting counts the requests that wait for a pick.
	waiting int
	// done is closed when the step ends.
	done chan struct{}
}

func newInbox() *inbox {
	return &inbox{wake: make(chan struct{}, 1), work: work{done: make(chan struct{})}}
}

// notify wakes the loop.
func (in *inbox) notify() { signal(in.wake) }

func (in *inbox) addChanged(row int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.work.changed = append(in.work.changed, row)
}

func (in *inbox) pending() (changed, waiting int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.work.changed), in.work.waiting
}

// take begins a step, which finish must end.
func (in *inbox) take() work {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken := in.work
	in.work = work{done: make(chan struct{})}
	return taken
}

func (in *inbox) finish(w work, settled bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.settled = settled
	close(w.done)
}

// awaitStep asks for some more picks, and waits for the end of a step that starts after
// the call, or of ctx. It reports whether the model then had no fit running or due.
func (in *inbox) awaitStep(ctx context.Context, picks int) (settled bool) {
	in.mu.Lock()
	done := in.work.done
	in.work.waiting += picks
	in.mu.Unlock()
	in.notify()
	select {
	case <-done:
	case <-ctx.Done():
		return false
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.settled
}
