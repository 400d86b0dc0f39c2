package main

import (
	"fmt"
	"io"

	"labeler/internal/labelfile"
)

// destination is where a command writes a label file: to a path, or without one to standard output.
type destination struct {
	format    labelfile.Format
	path      string
	overwrite bool
	out       io.Writer
}

// newDestination refuses at once what could not be written at the end.
func newDestination(format labelfile.Format, path string, overwrite bool, streams console) (destination, error) {
	d := destination{format: format, overwrite: overwrite, out: streams.out}
	if path != "" && path != "-" {
		d.path = path
		return d, format.CheckDestination(path, overwrite)
	}
	if format.Binary && isTerminal(streams.out) {
		return d, fmt.Errorf("%s is not text: name its place with --out", format.Name)
	}
	return d, nil
}

// leavesTerminalFree reports whether a progress bar would stay clear of the output.
func (d destination) leavesTerminalFree() bool { return d.path != "" || !isTerminal(d.out) }

func (d destination) write(content *labelfile.Content) error {
	if d.path != "" {
		return d.format.Save(d.path, d.overwrite, content)
	}
	return d.format.Write(d.out, content)
}
