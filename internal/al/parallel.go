package al

import (
	"sync"
	"sync/atomic"

	"labeler/internal/cores"
)

// Parallel calls work on consecutive ranges of at most block indices, which
// together cover 0 to n, on all cores.
func Parallel(n, block int, work func(lo, hi int)) {
	var next atomic.Int64
	drain := func() {
		for {
			lo := int(next.Add(1)-1) * block
			if lo >= n {
				return
			}
			work(lo, min(lo+block, n))
		}
	}
	var helpers sync.WaitGroup
	for range min(cores.Count(), (n+block-1)/block) - 1 {
		cores.Go(&helpers, drain)
	}
	drain()
	helpers.Wait()
}

// inBlocks is Parallel on one core, in order.
func inBlocks(n, block int, work func(lo, hi int)) {
	for lo := 0; lo < n; lo += block {
		work(lo, min(lo+block, n))
	}
}
