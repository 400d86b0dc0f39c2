package project

import (
	"context"
	"sync"
)

type watchers struct {
	mu       sync.Mutex
	channels map[chan struct{}]bool
}

// Watch returns a channel that receives after labels, questions, images or the
// model change, until ctx ends. Signals coalesce, so a slow reader delays nobody.
func (p *Project) Watch(ctx context.Context) <-chan struct{} {
	w := &p.watchers
	changed := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.channels == nil {
		w.channels = map[chan struct{}]bool{}
	}
	w.channels[changed] = true
	context.AfterFunc(ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.channels, changed)
	})
	return changed
}

func (w *watchers) notify() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for changed := range w.channels {
		signal(changed)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
