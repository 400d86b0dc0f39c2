//go:build !linux

package cores

// Threads keep their priority here: macOS and Windows already favour one that has just woken.

func threadPriority() Priority { return 0 }

func lowerThread(Priority) {}
