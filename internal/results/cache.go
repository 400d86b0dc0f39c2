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
	// keptUnused is how long a study that nobody asks for keeps its memory.
	keptUnused = 15 * time.Minute
)

// Cache keeps the latest study of a running project, since a page asks several things of it. It is safe for concurrent use.
type Cache struct {
	project *project.Project
	// turn is full while the study is in use.
	turn       chan struct{}
	study      *Study
	version    string
	freshUntil time.Time
	unused     *time.Timer
}

// NewCache returns a cache that has no study yet.
func NewCache(p *project.Project) *Cache {
	c := &Cache{project: p, turn: make(chan struct{}, 1)}
	c.unused = time.AfterFunc(keptUnused, c.release)
	return c
}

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
	if version := c.currentVersion(); c.study == nil || version != c.version && !start.Before(c.freshUntil) {
		// The fit serves later requests too.
		if err := c.renew(context.WithoutCancel(ctx)); err != nil {
			return result, err
		}
		c.version = version
	}
	result, err = use(c.study)
	if took := time.Since(start); took >= slowStudy {
		c.freshUntil = time.Now().Add(staleFactor * took)
	}
	c.unused.Reset(keptUnused)
	return result, err
}

func (c *Cache) renew(ctx context.Context) error {
	// The old study goes first, so that a large project never holds two.
	c.study = nil
	labels, err := c.project.CopyLedger(ctx)
	if err != nil {
		return err
	}
	study, err := newStudy(ctx, c.project.DB, labels, c.project.Catalog, func() (*project.AuditedModel, error) {
		return c.project.FitAudited(ctx, labels)
	})
	if err == nil {
		c.study = study
	}
	return err
}

// release drops the study, unless it is in use.
func (c *Cache) release() {
	select {
	case c.turn <- struct{}{}:
		c.study = nil
		<-c.turn
	default:
	}
}

func (c *Cache) currentVersion() string {
	var labels int
	c.project.ReadLedger(func(l *ledger.Ledger) { labels = len(l.Log()) })
	progress := c.project.Catalog.Progress()
	questions, _ := json.Marshal(c.project.Questions())
	return fmt.Sprint(labels, string(questions), c.project.Settings().Excluded, len(c.project.Sampling().Rounds),
		c.project.Catalog.Count(), progress.Images, progress.Embedded, progress.Missing, c.project.Catalog.Fields().Settings())
}
