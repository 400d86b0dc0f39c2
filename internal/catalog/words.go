package catalog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/encoder/hub"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// words is the second encoder's part of a catalog: one more view of each item, which arrives after
// the others, and vectors for sentences in the same space.
type words struct {
	catalog *Catalog
	// model is as for encoder.LocateSigLIP.
	model     string
	layer     *Layer
	sentences *sentences
	loading   sync.Mutex
	tower     *encoder.SigLIP

	mu sync.Mutex
	// examined counts the rows of the pool that have been sorted into those with a row and these two lists.
	examined            int
	lacking, unreadable []question.ImageID
	// spent is the time that embedded items took.
	embedded int
	spent    time.Duration
	download downloadState
	trouble  error
}

// wordsShards is where, among a run's shards, those of the second encoder lie.
const wordsShards = "words"

func (c *Catalog) openWords(model string) (*words, error) {
	id, err := encoder.SigLIPID(model)
	if err != nil {
		return nil, err
	}
	w := &words{catalog: c, model: model}
	origin := features.Origin{Model: id, Precision: Int8}
	if w.layer, err = c.openLayer(wordsShards, origin, w.embed); err != nil {
		return nil, err
	}
	w.sentences, err = openSentences(model, c.layerDir(origin)+"-sentences", origin)
	return w, err
}

// missing counts the items of a pool that have no row, or did not when they were last looked at.
func (w *words) missing(pool []int32) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ; w.examined < len(pool); w.examined++ {
		if id := question.ImageID(pool[w.examined]); !w.layer.Has(id) {
			w.lacking = append(w.lacking, id)
		}
	}
	return min(len(w.lacking)+len(w.unreadable), len(pool))
}

func (w *words) arriving() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.lacking) > 0 && w.trouble == nil
}

// view describes the items of a pool, once any of them has a row.
func (w *words) view(pool []int32) (al.View, bool) {
	missing := w.missing(pool)
	if missing == len(pool) {
		return al.View{}, false
	}
	return al.View{
		Name:      encoder.WordsView,
		Width:     w.layer.Shapes()[0].Width,
		Row:       func(i int) []float32 { return w.layer.Row(question.ImageID(pool[i]), 0) },
		Missing:   missing,
		Arriving:  w.arriving(),
		Sentences: w.sentences.vectors,
	}, true
}

// embed leaves a picture that cannot be decoded without a row.
func (w *words) embed(ctx context.Context, _ question.Image, picture *imagefile.Picture) ([]features.Vector, error) {
	tower, err := w.imageTower(ctx)
	if err != nil {
		return nil, err
	}
	views, _ := features.Encode(ctx, tower, picture)
	return views, ctx.Err()
}

// fetch downloads what is missing of the model, and returns its folder.
func (w *words) fetch(ctx context.Context) (string, error) {
	defer w.edit(func() { w.download = downloadState{} })
	return encoder.LocateSigLIP(ctx, w.model, downloadWatcher{w, hub.Bar(w.catalog.options.Log)})
}

// fillNext embeds the next few items that lack a row, and reports whether there were any.
func (w *words) fillNext(ctx context.Context) (bool, error) {
	const lot = 128
	w.missing(w.catalog.pool())
	w.mu.Lock()
	ids := slices.Clone(w.lacking[:min(len(w.lacking), lot)])
	w.mu.Unlock()
	if len(ids) == 0 {
		return false, nil
	}
	if _, err := w.imageTower(ctx); err != nil {
		return false, err
	}
	start := time.Now()
	if err := errors.Join(w.layer.Fill(ctx, ids), ctx.Err()); err != nil {
		return false, err
	}
	tried := len(ids)
	failed := slices.DeleteFunc(ids, w.layer.Has)
	w.edit(func() {
		w.lacking = w.lacking[tried:]
		w.unreadable = append(w.unreadable, failed...)
		w.embedded += tried - len(failed)
		w.spent += time.Since(start)
	})
	signal(w.catalog.changed)
	return true, nil
}

func (w *words) imageTower(ctx context.Context) (*encoder.SigLIP, error) {
	w.loading.Lock()
	defer w.loading.Unlock()
	if w.tower != nil {
		return w.tower, nil
	}
	dir, err := w.fetch(ctx)
	if err == nil {
		w.tower, err = encoder.LoadSigLIP(dir, encoder.Int8)
	}
	return w.tower, err
}

// fill embeds all that lacks a row. It calls progressed, unless that is nil, after each lot.
func (w *words) fill(ctx context.Context, progressed func()) error {
	for {
		more, err := w.fillNext(ctx)
		w.edit(func() { w.trouble = err })
		if !more {
			return err
		}
		if progressed != nil {
			progressed()
		}
	}
}

func (w *words) edit(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (c *Catalog) pool() []int32 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.pool
}
