package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"labeler/internal/cores"
	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/foreground"
	"labeler/internal/question"
)

// framesBeforeLearning is how many photos of a folder are embedded before its background is learnt,
// which takes seconds. So the pool keeps growing, however many cameras there are.
const framesBeforeLearning = foreground.ProbeFrames

// sampledFolders bounds the folders whose miniatures are in memory at once.
const sampledFolders = 64

// foregroundPass describes the frames of fixed cameras while the encoder's tokens for them are at hand.
type foregroundPass struct {
	*foregrounds
	filler cacheFiller

	passing sync.Mutex
	// passedOver lists, by folder, the photos that came before its background. seen counts all that have come.
	passedOver map[string][]passedPhoto
	seen       map[string]int
	// miniatures has those of the photos passed over. It is nil unless the pass is the project's first,
	// since the photos that a later one embeds are no fair sample of their folders.
	miniatures map[string][]foreground.Miniature
}

type passedPhoto struct {
	path string
	key  features.Hash
}

func (f *foregrounds) newPass() *foregroundPass {
	p := &foregroundPass{
		foregrounds: f, filler: cacheFiller{cache: f.layer.cache},
		passedOver: map[string][]passedPhoto{}, seen: map[string]int{},
	}
	if f.catalog.cache.Len() == 0 {
		p.miniatures = map[string][]foreground.Miniature{}
	}
	return p
}

// observe takes a photo that has just been embedded. What it leaves, catchUp does at the cost of another pass of the encoder.
func (p *foregroundPass) observe(ctx context.Context, model *encoder.Model, photo passedPhoto, frame foreground.Frame) error {
	cameras := p.current()
	if cameras == nil || !cameras.HasRoom(photo.path) {
		return nil
	}
	earlier, ready := p.note(ctx, cameras, photo, frame)
	if !ready {
		return nil
	}
	if fixed, err := p.fixed(ctx, cameras, photo.path); !fixed || err != nil {
		return err
	}
	if err := p.store(ctx, model, photo, frame); err != nil {
		return err
	}
	for _, photo := range earlier {
		picture, err := p.catalog.readPhoto(ctx, photo.path)
		if err == nil {
			frame, err = foreground.Look(ctx, model, picture)
		}
		if err != nil {
			continue
		}
		if err := p.store(ctx, model, photo, frame); err != nil {
			return err
		}
	}
	return nil
}

// note reports whether a photo's folder is ready, and hands over, once, the photos that came before that.
func (p *foregroundPass) note(ctx context.Context, cameras *foreground.Cameras, photo passedPhoto, frame foreground.Frame) (earlier []passedPhoto, ready bool) {
	folder, _ := cameras.Folder(photo.path)
	p.passing.Lock()
	defer p.passing.Unlock()
	if p.seen[folder]++; p.seen[folder] <= framesBeforeLearning {
		p.passedOver[folder] = append(p.passedOver[folder], photo)
		p.sample(ctx, cameras, folder, frame)
		return nil, false
	}
	earlier = p.passedOver[folder]
	delete(p.passedOver, folder)
	return earlier, true
}

// sample keeps the miniatures of a folder's first photos. They mostly rule out a fixed camera, with no photo read twice.
// The caller holds the lock, so that the next photo finds the outcome.
func (p *foregroundPass) sample(ctx context.Context, cameras *foreground.Cameras, folder string, frame foreground.Frame) {
	hasRoom := p.miniatures != nil && len(p.miniatures) < sampledFolders
	if p.miniatures[folder] == nil && (!hasRoom || p.seen[folder] > 1) {
		return
	}
	p.miniatures[folder] = append(p.miniatures[folder], frame.Miniature(ctx))
	if p.seen[folder] < framesBeforeLearning {
		return
	}
	if foreground.Unrelated(p.miniatures[folder]) {
		p.markOrdinary(cameras, folder)
	}
	delete(p.miniatures, folder)
}

func (p *foregroundPass) store(ctx context.Context, model *encoder.Model, photo passedPhoto, frame foreground.Frame) error {
	writer, err := p.filler.writerFor(ctx, photo.key)
	if writer == nil {
		return err
	}
	views, err := p.describe(ctx, model, photo.path, frame)
	if err != nil {
		return err
	}
	return errors.Join(writer.Append(photo.key, views), p.filler.commitIfDue())
}

// catchUp describes the pool's frames that lack their views, folder by folder. In the background it gives way to a rescan.
func (f *foregrounds) catchUp(ctx context.Context, background bool) error {
	const lot = 256
	c := f.catalog
	if background {
		cores.Lower(cores.Embedding)
	}
	lacking, err := f.lacking(ctx)
	f.remember()
	for ; len(lacking) > 0 && err == nil && (!background || len(c.rescan) == 0); lacking = lacking[min(lot, len(lacking)):] {
		c.setWork(func(w *workState) { w.framesLeft = len(lacking) })
		ids := lacking[:min(lot, len(lacking))]
		err = f.layer.Fill(ctx, ids)
		c.setWork(func(w *workState) { w.advance(len(ids)) })
		signal(c.changed)
	}
	c.setWork(func(w *workState) { w.framesLeft = 0 })
	return err
}

func (f *foregrounds) lacking(ctx context.Context) ([]question.ImageID, error) {
	cameras := f.current()
	var items []question.Image
	for _, id := range f.catalog.pool() {
		item, _ := f.catalog.Image(question.ImageID(id))
		if item.Missing || item.Source != item.ID || f.layer.Has(item.ID) {
			continue
		}
		if fixed, err := f.fixed(ctx, cameras, item.Path); err != nil {
			return nil, err
		} else if fixed {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b question.Image) int { return cmp.Compare(a.Path, b.Path) })
	ids := make([]question.ImageID, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids, nil
}
