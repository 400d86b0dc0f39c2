//go:build !linux

package catalog

// lowerThreadPriority does nothing here: macOS and Windows already favour a thread that has just woken.
func lowerThreadPriority() {}
