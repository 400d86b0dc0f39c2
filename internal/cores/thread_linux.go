package cores

import "golang.org/x/sys/unix"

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
}
