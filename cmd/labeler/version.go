package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by the linker in packaged builds.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

type versionCommand struct{}

func (versionCommand) Help() string {
	return `Example:

	labeler version`
}

func (versionCommand) Run(streams console) error {
	_, err := fmt.Fprintf(streams.out, "labeler %s %s/%s\n", version(), runtime.GOOS, runtime.GOARCH)
	return err
}
