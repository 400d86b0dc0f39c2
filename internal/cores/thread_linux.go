package cores

import (
	"time"

	"golang.org/x/sys/unix"
)

// slicePerStep makes a lowered thread's time slice longer than Linux's usual one, which is at most 3 ms.
const slicePerStep = 500 * time.Microsecond

var usualNiceness = niceness()

// niceness is the calling thread's. The system call gives 20 less that, and cannot fail for the caller.
func niceness() int {
	inverted, _ := unix.Getpriority(unix.PRIO_PROCESS, 0)
	return 20 - inverted
}

func threadPriority() Priority { return Priority(niceness() - usualNiceness) }

// lowerThread leaves the priority as it is if the system refuses.
func lowerThread(priority Priority) {
	_ = unix.Setpriority(unix.PRIO_PROCESS, 0, usualNiceness+int(priority))
	// From Linux 6.12, a thread that wakes need not wait for the end of a longer slice than its own. Earlier ones ignore this.
	if attributes, err := unix.SchedGetAttr(0, 0); err == nil && attributes.Policy == unix.SCHED_NORMAL {
		attributes.Runtime = uint64(priority) * uint64(slicePerStep)
		_ = unix.SchedSetAttr(0, attributes, 0)
	}
}
