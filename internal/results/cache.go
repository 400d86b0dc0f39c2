package results

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"labeler/internal/cores"
	"labeler/internal/ledger"
	"labeler/internal/project"
)

const (
	// A study that took slowStudy or more is reused for staleFactor times as long, even as labels come in.
	slowStudy   = 5 * time.Second
	staleFactor = 4
)

// Cache keeps the latest study of a running project, since a page asks several things of it. It is safe for concurrent use.
type Cache struct {
	project *project.Project
	// turn is full while the study is in use.
	turn       chan struct{}
	study      *Study
	version    string
	freshUntil time.Time
}

// NewCache returns a cache that has no study yet.
func NewCache(p *project.Project) *Cache { return &Cache{project: p, turn: make(chan struct{}, 1)} }

// Use calls use with a study of the project as it now is.
func Use[T any](ctx context.Context, c *Cache, use func(*Study) (T, error)) (result T, err error) {
	cores.RunOver(c.project.Catalog.Count(), func() { result, err = useNow(ctx, c, use) })
	return result, err
}

func useNow[T any](ctx context.Context, c *Cache, use func(*Study) (T, error)) (result T, err error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	if err := c.project.Refresh(ctx); err != nil {
		return result, err
	}
	start := time.Now()
	version := c.currentVersion()
	if c.study != nil && (version == c.version || start.Before(c.freshUntil)) {
		return use(c.study)
	}
	// The old study goes first, so that a large project never holds two.
	c.study = nil
	labels, err := ledger.Load(ctx, c.project.DB)
	if err != nil {
		return result, err
	}
	study, err := NewStudy(ctx, c.project.DB, labels, c.project.Catalog)
	if err != nil {
		return result, err
	}
	c.study = study
	c.version = version
	result, err = use(study)
	if took := time.Since(start); took >= slowStudy {
		c.freshUntil = time.Now().Add(staleFactor * took)
	}
	return result, err
}

func (c *Cache) currentVersion() string {
	var labels int
	c.project.ReadLedger(func(l *ledger.Ledger) { labels = len(l.Log()) })
	progress := c.project.Catalog.Progress()
	questions, _ := json.Marshal(c.project.Questions())
	return fmt.Sprint(labels, string(questions), c.project.Settings().Excluded, len(c.project.Sampling().Rounds),
		c.project.Catalog.Count(), progress.Images, progress.Embedded, progress.Missing, c.project.Catalog.Fields().Settings())
}
