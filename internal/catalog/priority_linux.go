package catalog

import "golang.org/x/sys/unix"

// lowerThreadPriority leaves the calling thread about a tenth of a core that another one wants.
// Work goes on at its usual priority if the system refuses.
func lowerThreadPriority() {
	const niceness = 10
	thread := unix.Gettid()
	if inverted, err := unix.Getpriority(unix.PRIO_PROCESS, thread); err == nil {
		_ = unix.Setpriority(unix.PRIO_PROCESS, thread, 20-inverted+niceness)
	}
}
