package catalog

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/cores"
	"labeler/internal/db"
)

// retryWordsAfter is the pause before another try at a failed download, or at files that could not be read.
const retryWordsAfter = time.Minute

const wordsDocument = "words"

// wordsChoice is what a project remembers about reading words.
type wordsChoice struct {
	On    bool  `json:"on"`
	Model place `json:"model"`
}

// wordsSwitch holds the second encoder for as long as it is chosen.
type wordsSwitch struct {
	// open is nil while words are off, or broken.
	open atomic.Pointer[words]

	mu     sync.Mutex
	choice wordsChoice
	// broken says why the chosen model could not be opened.
	broken error
}

// rememberWords stores what the options say about words, and follows the project's choice.
func (c *Catalog) rememberWords(ctx context.Context) error {
	o := c.options
	if o.Words == nil && o.WordsModel == "" {
		return c.followWords(ctx)
	}
	model := o.WordsModel
	if exists(model) {
		model, _ = filepath.Abs(model) // The working directory is known, as it was for the images.
	}
	if model != "" { // A typing mistake must not be remembered.
		if _, err := c.openWords(model); err != nil {
			return err
		}
	}
	return c.chooseWords(ctx, func(choice *wordsChoice) {
		choice.On = o.Words == nil || *o.Words
		if model != "" {
			choice.Model = o.placeOf(model)
		}
	})
}

// SetWords turns the reading of words on or off, for this process and later ones. What was embedded is kept.
func (c *Catalog) SetWords(ctx context.Context, on bool) error {
	return c.chooseWords(ctx, func(choice *wordsChoice) { choice.On = on })
}

func (c *Catalog) chooseWords(ctx context.Context, change func(*wordsChoice)) error {
	_, err := db.ChangeDocument(ctx, c.db, wordsDocument, func(choice *wordsChoice) error {
		change(choice)
		return nil
	})
	return cmp.Or(err, c.followWords(ctx))
}

// followWords opens or drops the second encoder, if the project's choice has changed.
func (c *Catalog) followWords(ctx context.Context) error {
	s := &c.words
	s.mu.Lock()
	defer s.mu.Unlock()
	choice, err := db.Document[wordsChoice](ctx, c.db, wordsDocument)
	if err != nil || choice == s.choice {
		return err
	}
	var opened *words
	s.choice = choice
	s.broken = nil
	if choice.On {
		opened, s.broken = c.openWords(c.options.find(choice.Model))
	}
	s.open.Store(opened)
	signal(c.changed)
	return nil
}

// runWords keeps the second encoder at work whenever it is on, until ctx ends.
func (c *Catalog) runWords(ctx context.Context) {
	var working *words
	stop := func() {}
	defer func() { stop() }()
	for {
		if chosen := c.words.open.Load(); chosen != working {
			stop()
			working = chosen
			stop = chosen.start(ctx)
		}
		if !sleep(ctx, refreshEvery) {
			return
		}
		_ = c.followWords(ctx) // Another process may have chosen. A database that fails is reported by its other readers.
	}
}

// start works in the background until stop is called, which waits for the end. w may be nil.
func (w *words) start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	if w != nil {
		work.Go(func() { w.run(ctx) })
	}
	return func() {
		cancel()
		work.Wait()
	}
}

func (w *words) run(ctx context.Context) {
	cores.Lower(cores.Embedding)
	for {
		err := w.prepare(ctx)
		for start := time.Now(); err == nil && time.Since(start) < retryWordsAfter && ctx.Err() == nil; sleep(ctx, reportEvery) {
			err = w.fill(ctx, nil)
		}
		w.edit(func() {
			w.trouble = err
			w.lacking = append(w.lacking, w.unreadable...)
			w.unreadable = nil
		})
		if err != nil {
			signal(w.catalog.changed)
		}
		if ctx.Err() != nil || err != nil && !sleep(ctx, retryWordsAfter) {
			return
		}
	}
}

// prepare loads the text tower, so that no search or new name waits for that.
func (w *words) prepare(ctx context.Context) error {
	if _, err := w.fetch(ctx); err != nil {
		return err
	}
	_, err := w.sentences.tower(ctx)
	return err
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// syncWords is Sync for the second encoder. report may be nil.
func (c *Catalog) syncWords(ctx context.Context, report func(Progress)) error {
	w := c.words.open.Load()
	if w == nil {
		c.words.mu.Lock()
		defer c.words.mu.Unlock()
		return c.words.broken
	}
	// Even if every item has its row, sentences need the model.
	if _, err := w.fetch(ctx); err != nil {
		return err
	}
	if report == nil {
		return w.fill(ctx, nil)
	}
	return w.fill(ctx, func() {
		p := c.Progress()
		w.edit(func() {
			p.Done = w.embedded
			p.Waiting = len(w.lacking)
		})
		p.Busy = true
		p.Words = true
		report(p)
	})
}
