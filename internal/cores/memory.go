package cores

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Garbage may grow to garbageRoom, or to leastGarbagePercent of the live heap if that is more.
	garbageRoom         = 256 << 20
	leastGarbagePercent = 20
	usualGarbagePercent = 100
	garbageInterval     = 250 * time.Millisecond
)

// LimitGarbage keeps a large heap from doubling between collections, until ctx ends. Most of such
// a heap is matrices, which cost the collector nothing. GOGC in the environment switches it off.
func LimitGarbage(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	defer debug.SetGCPercent(usualGarbagePercent)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for current := usualGarbagePercent; ctx.Err() == nil; {
		metrics.Read(live)
		// Each change stops the world, so small ones are left out.
		if wanted := garbagePercent(live[0].Value.Uint64()); wanted != current {
			current = wanted
			debug.SetGCPercent(current)
		}
		select {
		case <-ctx.Done():
		case <-time.After(garbageInterval):
		}
	}
}

func garbagePercent(live uint64) int {
	tens := int(10 * garbageRoom / max(live, garbageRoom))
	return max(10*tens, leastGarbagePercent)
}
