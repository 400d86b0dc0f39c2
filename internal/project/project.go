// Package project runs a project: it joins the queue, the database, the images and the models.
//
// The database is the one source of truth. A request commits its labels and then
// reads back whatever is new, just as the project does for labels that another
// process stored. One goroutine, the training loop, owns the model; readers get snapshots.
//
// Locks are taken in this order: labelStore.writing, Project.reading, gridGuesses, state.mu, inbox.mu.
// The catalog's, the watchers' and a landmarkFitter's are never held while another of these is taken.
package project

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/db"
	"labeler/internal/landmark"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/sampling"
)

// pollInterval is how soon labels stored by another process are noticed.
const pollInterval = 300 * time.Millisecond

// Options say which project to run, and how.
type Options struct {
	// Dir is the project's directory, which must exist.
	Dir string
	// Catalog says where the images are. Its CacheDir follows from Dir.
	Catalog catalog.Options
	// Learn sets the strategy and its seed.
	Learn model.Options
	// Now is the clock, time.Now if nil.
	Now func() time.Time
}

// CacheDir returns the part of a project's directory that can be deleted.
func CacheDir(dir string) string { return filepath.Join(dir, "cache") }

// Project is a running project. Its methods are safe for concurrent use.
type Project struct {
	DB      *db.DB
	Catalog *catalog.Catalog
	*labelStore
	*leaseDesk

	options Options
	lock    *flock.Flock
	// These are what the database has of the sampling. Only the goroutine that calls syncImages uses them.
	release        *release
	storedReleases int
	storedBatches  sampling.Batches
	calibrations   atomic.Pointer[Calibrations]

	*state
	training    *training
	points      *pointSuggester
	watchers    watchers
	gridGuesses gridGuesses

	// reading guards position, and keeps changes in order on their way to the ledger.
	reading  sync.Mutex
	position db.Position
}

// Open opens a project and claims it for this process. Nothing is learnt or embedded until Run.
func Open(ctx context.Context, options Options) (_ *Project, err error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	p := &Project{
		options: options,
		lock:    flock.New(filepath.Join(options.Dir, "serve.lock")),
		state:   &state{ledger: &ledger.Ledger{}, queue: queue.New(options.Learn.Seed)},
	}
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, question.Errorf(question.Conflict, "another labeler is already serving %s; use that one, or stop it first", options.Dir)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	standIn := newStandIn(options.Dir)
	finishLoading := standIn.startLoading()
	if p.DB, err = db.Open(ctx, filepath.Join(options.Dir, db.FileName)); err != nil {
		return nil, err
	}
	signer, err := newLeaseSigner(ctx, p.DB)
	if err != nil {
		return nil, err
	}
	if p.release, err = db.Document[*release](ctx, p.DB, releaseDocument); err != nil {
		return nil, err
	}
	options.Catalog.CacheDir = CacheDir(options.Dir)
	if p.Catalog, err = catalog.Open(ctx, p.DB, options.Catalog); err != nil {
		return nil, err
	}
	if p.sampling, err = loadSampling(ctx, p.DB, p.Catalog, func() (*ledger.Ledger, error) { return ledger.Load(ctx, p.DB) }); err != nil {
		return nil, err
	}
	p.points = newPointSuggester(landmark.NewFrames(p.Catalog))
	p.training = newTraining(p.state, p.points, &p.watchers, standIn, options.Learn, options.Now)
	p.leaseDesk = &leaseDesk{state: p.state, leaseSigner: signer, images: p.Catalog, now: options.Now, changed: p.training.notify}
	p.labelStore = &labelStore{state: p.state, db: p.DB, images: p.Catalog, desk: p.leaseDesk, now: options.Now, refresh: p.Refresh, writing: make(chan struct{}, 1)}
	if p.suggestions.counts, err = db.Document[[]SuggestionCounts](ctx, p.DB, suggestionsDocument); err != nil {
		return nil, err
	}
	p.syncImages()
	if err := p.Refresh(ctx); err != nil {
		return nil, err
	}
	finishLoading(p.Questions(), p.features)
	return p, nil
}

// Run embeds images and keeps the models current until ctx ends.
func (p *Project) Run(ctx context.Context) error {
	// The training loop and a fit can each fill every core.
	defer cores.AddSpare(2*cores.Count() + 2)()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return p.Catalog.Run(ctx) })
	group.Go(func() error { return p.DB.FoldLog(ctx) })
	for _, loop := range []func(){
		func() { p.training.run(ctx) },
		func() { p.follow(ctx) },
		func() { p.keepStandIn(ctx) },
		func() { cores.LimitGarbage(ctx) },
		func() { p.points.follow(ctx, p.Watch(ctx), p.Model) },
		func() { p.points.prepare(ctx, p.Questions) },
	} {
		group.Go(func() error { loop(); return nil })
	}
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// follow takes in new images, and labels from other processes.
func (p *Project) follow(ctx context.Context) {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			// No label depends on this, and the next start finds the batches again.
			_ = p.storeRecords(context.WithoutCancel(ctx), time.Now())
			return
		case <-p.Catalog.Changed():
			p.syncImages()
		case <-poll.C:
			if err := errors.Join(p.Refresh(ctx), p.storeRecords(ctx, time.Now().Add(-suggestionsInterval))); err != nil && ctx.Err() == nil {
				slog.Error("keeping up with the database", "error", err)
			}
		}
	}
}

// storeRecords stores what the project keeps besides labels. The counts of suggestions wait if they were stored since a time.
func (p *Project) storeRecords(ctx context.Context, since time.Time) error {
	return errors.Join(p.storeRelease(ctx), p.storeBatches(ctx), p.suggestions.store(ctx, p.DB, since))
}

// Close releases the project. Run must have returned.
func (p *Project) Close() (err error) {
	if p.DB != nil {
		err = p.DB.Close()
	}
	return errors.Join(err, p.lock.Close())
}

// Now reads the project's clock.
func (p *Project) Now() time.Time { return p.options.Now() }
