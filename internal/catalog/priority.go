package catalog

import (
	"runtime"
	"sync"
)

// spareProcs counts what has been added to GOMAXPROCS for background workers.
var spareProcs struct {
	sync.Mutex
	count int
}

// cores returns GOMAXPROCS without the spares.
func cores() int {
	spareProcs.Lock()
	defer spareProcs.Unlock()
	return runtime.GOMAXPROCS(0) - spareProcs.count
}

// addSpareProcs lets n more goroutines run at once, until release is called. With every slot taken by
// a worker, a request would wait for Go's 10 ms preemption; with slots to spare it gets a thread
// at once, which the operating system prefers to the workers'.
func addSpareProcs(n int) (release func()) {
	add := func(n int) {
		spareProcs.Lock()
		defer spareProcs.Unlock()
		spareProcs.count += n
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	add(n)
	return func() { add(-n) }
}
