//go:build !linux

package video

import (
	"io"
	"os/exec"
)

// endWithParent has nothing to set: if we are killed, the program ends at its next write to us.
func endWithParent(*exec.Cmd) {}

func widen(io.Reader) {}
