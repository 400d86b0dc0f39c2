package catalog

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

const (
	// retryAfter is the pause before trying again with an absent drive or a full disk.
	retryAfter = 5 * time.Second
	// refreshEvery is how soon an idle server notices the files that another process identified.
	refreshEvery = time.Second
	reportEvery  = 200 * time.Millisecond
)

// Run scans the folder, then identifies and embeds its files in random order, at low priority, and
// does so again after each Rescan. Trouble that may pass shows in Progress, and Run tries again.
// It returns nil when ctx ends, and an error if there is no pool and no way to make one.
func (c *Catalog) Run(ctx context.Context) error {
	if c.noFeatures != nil {
		return c.noFeatures
	}
	c.films.serving.Store(true)
	ctx, cancel := context.WithCancel(ctx)
	var second sync.WaitGroup
	second.Go(func() { c.runWords(ctx) })
	defer second.Wait()
	defer cancel()
	for ctx.Err() == nil {
		err := (&pass{catalog: c, queue: &c.queue, embed: true, background: true}).scanAndRead(ctx)
		if ctx.Err() != nil {
			break
		}
		if _, noModel := errors.AsType[modelError](err); noModel && c.Features().Len() == 0 {
			return err
		}
		c.renewCopy(ctx)
		c.idle(ctx, err != nil && !errors.Is(err, errNothingToLabel))
	}
	return nil //nolint:nilerr // the end of ctx is how Run is stopped
}

func (c *Catalog) idle(ctx context.Context, retry bool) {
	// Others call Refresh too, and may be the first to see another process's items.
	known := c.Count()
	for start := time.Now(); !retry || time.Since(start) < retryAfter; {
		select {
		case <-ctx.Done():
			return
		case <-c.rescan:
			return
		case <-time.After(refreshEvery):
		}
		if err := c.Refresh(ctx); err != nil || c.Count() > known {
			return
		}
	}
}

// Rescan asks Run to look at the folder again, and returns at once.
func (c *Catalog) Rescan() {
	c.setWork(func(w *workState) {
		w.settled = false
		signal(c.rescan)
	})
}

// Want has these images embedded before the others.
func (c *Catalog) Want(ids ...question.ImageID) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, id := range ids {
		if c.cache != nil && c.index.has(id) && c.index.item(int32(id)).standing == offered && c.index.lacksFeatures(int32(id)) {
			c.queue.addUrgent(c.index.sourceOf(int32(id)).file)
		}
	}
}

// Sync scans the folder, and identifies and embeds every file for which only is true. It calls report
// now and then, and once at the end. Both may be nil. It is for commands: a server calls Run instead.
func (c *Catalog) Sync(ctx context.Context, report func(Progress), only func(path string) bool) error {
	if err := c.syncFiles(ctx, report, only); err != nil {
		return err
	}
	c.renewCopy(ctx)
	return c.syncWords(ctx, report)
}

func (c *Catalog) syncFiles(ctx context.Context, report func(Progress), only func(path string) bool) error {
	if c.noFeatures != nil {
		return c.noFeatures
	}
	done := make(chan error, 1)
	go func() { done <- (&pass{catalog: c, queue: &c.queue, embed: true, only: only}).scanAndRead(ctx) }()
	if report == nil {
		return <-done
	}
	for {
		select {
		case err := <-done:
			report(c.Progress())
			return err
		case <-time.After(reportEvery):
			report(c.Progress())
		}
	}
}

// FinishShard records, after Sync, that Options.ShardDir is whole.
func (c *Catalog) FinishShard() error {
	writer, err := c.cache.Write()
	if err != nil {
		return err
	}
	err = errors.Join(writer.Finish(), writer.Close(), c.foregrounds.layer.finishShard())
	if w := c.words.open.Load(); w != nil {
		err = errors.Join(err, w.layer.finishShard())
	}
	return err
}

var errNothingToLabel = errors.New("there is nothing to label")

// explainEmptyPool says why a whole pass left no image with features.
func (c *Catalog) explainEmptyPool() error {
	switch p := c.Progress(); {
	case p.Embedded > 0 || p.Missing > 0:
		return nil
	case p.Images == 0 && p.Files > 0 && c.Boxes().On:
		return fmt.Errorf("%w: no box has a confidence of %v or more", errNothingToLabel, c.Boxes().Confidence)
	case p.Images > 0 && c.cache == nil:
		return fmt.Errorf("%w: %s has features for none of the images in %s, whose paths count from that folder", errNothingToLabel, c.options.Features, c.options.Images)
	default:
		return fmt.Errorf("%w: %s holds no readable image (%s)", errNothingToLabel, c.options.Images, imagefile.FormatNames)
	}
}
