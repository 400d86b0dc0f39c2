package cores

import (
	"runtime"
	"sync"
)

// Priority is how far work stands behind requests, in steps of Unix niceness.
type Priority int

// Each gets about half the share of a busy core that the one before it does.
const (
	Browsing  Priority = 4
	Choosing  Priority = 7
	Fitting   Priority = 10
	Embedding Priority = 13
)

// Lower gives the calling goroutine a thread of that priority, until both end.
func Lower(priority Priority) {
	runtime.LockOSThread()
	lowerThread(priority)
}

// manyItems keep every core busy for seconds, if each is predicted.
const manyItems = 20_000

// RunOver calls a request's work on some items. If they are many, it does so at the priority
// of a fit, so that other requests come first. A panic passes to the caller.
func RunOver(items int, work func()) {
	if items < manyItems {
		work()
		return
	}
	RunAt(Fitting, work)
}

// RunAt calls work at a priority, and waits for it. A panic passes to the caller.
func RunAt(priority Priority, work func()) {
	onNewGoroutine(func() {
		Lower(priority)
		work()
	})
}

// Urgently calls work at the priority of a request. Background work needs that while it holds something
// that requests wait for, since other background work would otherwise come between. A panic passes to the caller.
func Urgently(work func()) {
	if threadPriority() <= 0 {
		work()
		return
	}
	onNewGoroutine(work)
}

func onNewGoroutine(work func()) {
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		work()
	}()
	if cause := <-panicked; cause != nil {
		panic(cause)
	}
}

// idle holds, by priority, the channel on which lowered goroutines wait for more work.
var idle sync.Map

// Go is group.Go at the caller's priority.
func Go(group *sync.WaitGroup, work func()) {
	priority := threadPriority()
	if priority <= 0 {
		group.Go(work)
		return
	}
	group.Add(1)
	job := func() {
		defer group.Done()
		work()
	}
	entry, _ := idle.LoadOrStore(priority, make(chan func()))
	jobs := entry.(chan func())
	select {
	case jobs <- job:
	default:
		// A thread costs more to start than many jobs take, so it is kept.
		go func() {
			for Lower(priority); ; job = <-jobs {
				job()
			}
		}()
	}
}

// AtThisPriority returns work that, run on a goroutine of its own, has the priority that the caller has now.
func AtThisPriority(work func() error) func() error {
	priority := threadPriority()
	return func() error {
		if priority > 0 {
			Lower(priority)
		}
		return work()
	}
}
