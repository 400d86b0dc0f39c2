// Package cores shares the processor between background work and requests, and paces the garbage collector.
package cores

import (
	"runtime"
	"sync"
)

var (
	count    = runtime.GOMAXPROCS(0)
	changing sync.Mutex
)

// Count returns how many cores the program may keep busy.
func Count() int { return count }

// AddSpare lets n more goroutines run at once, until release is called. With every slot taken by
// background work, a request would wait for Go's 10 ms preemption; with slots to spare it gets a
// thread at once, which the operating system prefers to those that have been running.
func AddSpare(n int) (release func()) {
	add := func(n int) {
		changing.Lock()
		defer changing.Unlock()
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	add(n)
	return func() { add(-n) }
}
