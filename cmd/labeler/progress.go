package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"labeler/internal/catalog"
)

func newBar(to io.Writer, title string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(to), progressbar.OptionSetDescription(title),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(time.Second), progressbar.OptionClearOnFinish())
}

// countingBar returns a function that shows how far a job has come.
func countingBar(to io.Writer, title string) func(done, total int) {
	bar := newBar(to, title, 1)
	return func(done, total int) {
		bar.ChangeMax(max(total, 1))
		_ = bar.Set(done)
	}
}

// syncWithBar embeds the files for which only is true, or all if it is nil, with a bar while there is work.
func syncWithBar(ctx context.Context, images *catalog.Catalog, only func(path string) bool, to io.Writer) error {
	var bar *progressbar.ProgressBar
	err := images.Sync(ctx, func(p catalog.Progress) {
		if p.Done == 0 || !p.Busy {
			return
		}
		total := p.Done + p.Waiting
		if bar == nil {
			bar = newBar(to, "Embedding", total)
		}
		if p.Words {
			bar.Describe("Embedding for words")
			bar.ChangeMax(total)
		}
		if total > bar.GetMax() {
			bar.ChangeMax(total)
		}
		_ = bar.Set(p.Done)
	}, only)
	if bar != nil {
		_ = bar.Clear()
	}
	return err
}

// listProblems names the files that were left out, and why.
func listProblems(images *catalog.Catalog, to io.Writer) {
	for _, p := range images.Problems() {
		fmt.Fprintf(to, "%s: %q: %s\n", p.Kind, p.Path, p.Reason)
	}
}
