package catalog

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"labeler/internal/cores"
	"labeler/internal/features"
)

const (
	// listingPatience is how long reading waits for the list to be whole, and so its order truly random.
	listingPatience = 2 * time.Second
	// recordEvery is how long a file that has been read may wait to be stored.
	recordEvery = 100 * time.Millisecond
	// starterPool is the number of images that are read at full priority, since nobody can work without them.
	starterPool = 16
)

// pass reads a queue of files on all cores, and stores what it finds.
type pass struct {
	catalog *Catalog
	queue   *queue
	// embed asks for features too. background yields the cores to annotators, and obeys Rescan.
	embed, background bool
	only              func(path string) bool

	embedder *embedder
	claims   claims
	// examining counts the workers that have a file in hand, and may put it back in the queue.
	examining atomic.Int64
	// listing says that the queue may yet grow.
	listing atomic.Bool
}

// needs says whether a file must be read. The caller holds the catalog's lock.
func (p *pass) needs(n int32) bool {
	c := p.catalog
	f := &c.index.files[n]
	if f.state == gone || (p.only != nil && !p.only(c.index.pathOf(f))) {
		return false
	}
	if f.state == unread || f.stale {
		return true
	}
	if f.state != holding {
		return false
	}
	if c.index.item(f.image).picture == (features.Hash{}) {
		return true // format 1 knew it by its bytes alone
	}
	if c.index.lacksParts(f.image) || c.index.pendingBoxes[c.index.pathOf(f)] != "" {
		return true
	}
	for id := range c.index.family(f.image) {
		if p.embed && c.cache != nil && c.index.lacksFeatures(id) {
			return true
		}
	}
	return false
}

func (p *pass) scanAndRead(ctx context.Context) (err error) {
	c := p.catalog
	c.setWork(func(w *workState) { w.settled, w.started, w.done = false, time.Time{}, 0 })
	defer func() {
		p.queue.restart()
		p.queue.reading.Store(0)
		c.setWork(func(w *workState) {
			if w.settled = len(c.rescan) == 0; ctx.Err() == nil {
				w.trouble = err
			}
		})
	}()
	if p.background {
		if err := c.options.remember(ctx, c.db, true); err != nil {
			return err
		}
	}
	if err := p.readAndEmbed(ctx); err != nil || p.only != nil {
		return err
	}
	return c.explainEmptyPool()
}

func (p *pass) readAndEmbed(ctx context.Context) error {
	c := p.catalog
	if c.cache == nil {
		return p.read(ctx, p.list)
	}
	p.embedder = newEmbedder(ctx, c)
	if err := errors.Join(p.read(ctx, p.list), p.embedder.close()); err != nil {
		return err
	}
	// It may lower its thread's priority for good, and so gets a goroutine of its own.
	var catchingUp errgroup.Group
	catchingUp.Go(func() error { return c.foregrounds.catchUp(ctx, p.background) })
	return catchingUp.Wait()
}

// list fills the queue from a scan of the folder.
func (p *pass) list(ctx context.Context) error {
	c := p.catalog
	c.setWork(func(w *workState) { w.scanning, w.failures = true, nil })
	defer c.setWork(func(w *workState) { w.scanning = false })
	p.queue.restart()
	goneSizes, err := c.scan(ctx, func(n int32) {
		c.mu.RLock()
		defer c.mu.RUnlock()
		if p.needs(n) {
			p.queue.add(n)
		}
	})
	if err != nil {
		return err
	}
	c.setWork(func(w *workState) { w.trouble = nil })
	if p.embedder != nil {
		c.foregrounds.relist()
	}
	if len(goneSizes) > 0 && !isBucket(c.options.Images) {
		p.hurryMoved(ctx, goneSizes)
	}
	return p.hurryUpgrade(ctx)
}

// hurryMoved puts first the new files that are the size of one that went, so that a move is soon known for one.
func (p *pass) hurryMoved(ctx context.Context, goneSizes map[int64]bool) {
	for _, n := range p.queue.waiting() {
		if goneSizes[p.catalog.sizeNow(ctx, n)] {
			p.queue.addUrgent(n)
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// read works through the queue while list fills it.
func (p *pass) read(ctx context.Context, list func(context.Context) error) error {
	workers := p.workers()
	if p.background {
		defer cores.AddSpare(workers)()
	}
	group, ctx := errgroup.WithContext(ctx)
	listed := make(chan struct{})
	drained := make(chan struct{})
	p.listing.Store(true)
	group.Go(func() error { return p.keepListed(ctx, list, sync.OnceFunc(func() { close(listed) }), drained) })

	sightings := make(chan sighting, 2*recordBatch)
	var working sync.WaitGroup
	for range workers {
		working.Add(1)
		group.Go(func() error {
			defer working.Done()
			select {
			case <-listed:
			case <-time.After(listingPatience):
			}
			return p.work(ctx, sightings)
		})
	}
	group.Go(func() error {
		working.Wait()
		close(sightings)
		close(drained)
		return nil
	})
	group.Go(func() error { return p.store(context.WithoutCancel(ctx), sightings) })
	return group.Wait()
}

// workers returns the number of files to read at once: one a core, and more to hide a bucket's latency.
func (p *pass) workers() int {
	switch {
	case !isBucket(p.catalog.options.Images):
		return cores.Count()
	case p.embedder != nil:
		return 2 * cores.Count()
	}
	return max(cores.Count(), 16)
}

// keepListed lists once, and in the background again for each Rescan that comes before the work is done.
func (p *pass) keepListed(ctx context.Context, list func(context.Context) error, listed func(), drained <-chan struct{}) error {
	defer listed()
	for again := false; ; again = true {
		p.listing.Store(true)
		if err := list(ctx); err != nil {
			return err
		}
		p.listing.Store(false)
		listed()
		if !p.background {
			return nil
		}
		select {
		case <-p.catalog.rescan:
		case <-drained:
			if again && p.queue.len() > 0 { // the workers had just left
				signal(p.catalog.rescan)
			}
			return nil
		}
	}
}

func (p *pass) work(ctx context.Context, sightings chan<- sighting) error {
	c := p.catalog
	lowered := false
	for ctx.Err() == nil {
		mayGrow := p.listing.Load() || p.examining.Load() > 0
		n, ok := p.queue.take()
		if !ok && !mayGrow {
			return nil
		} else if !ok {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		c.mu.RLock()
		f := c.index.file(n)
		needed := p.needs(n)
		pool := len(c.index.pool)
		c.mu.RUnlock()
		if !needed {
			continue
		}
		if p.background && p.embedder != nil && !lowered && pool >= starterPool {
			cores.Lower(cores.Embedding)
			lowered = true
		}
		p.queue.reading.Add(1)
		p.examining.Add(1)
		s, ok, err := p.examine(ctx, n, f)
		p.examining.Add(-1)
		if err != nil {
			return err
		}
		if !ok {
			p.queue.reading.Add(-1)
			continue
		}
		select {
		case sightings <- s:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// store records sightings in batches until there are no more.
func (p *pass) store(ctx context.Context, sightings <-chan sighting) error {
	tick := time.NewTicker(recordEvery)
	defer tick.Stop()
	var batch []sighting
	for open := true; open; {
		var s sighting
		select {
		case s, open = <-sightings:
			if open {
				if batch = append(batch, s); len(batch) < recordBatch {
					continue
				}
			}
		case <-tick.C:
		}
		if err := p.catalog.record(ctx, batch); err != nil {
			return err
		}
		p.queue.reading.Add(-int64(len(batch)))
		if p.embed {
			p.catalog.setWork(func(w *workState) { w.advance(len(batch)) })
		}
		if p.embedder != nil {
			if err := p.embedder.commitIfDue(); err != nil {
				return err
			}
		}
		batch = batch[:0]
	}
	return nil
}
