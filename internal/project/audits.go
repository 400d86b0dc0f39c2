package project

import (
	"cmp"
	"context"
	"slices"

	"labeler/internal/cores"
	"labeler/internal/db"
	"labeler/internal/question"
)

// Reserved reports whether an image is kept for audits, so that no prediction for it may be shown before it is labelled.
func (p *Project) Reserved(id question.ImageID) bool {
	image, ok := p.Catalog.Image(id)
	p.mu.RLock()
	defer p.mu.RUnlock()
	return ok && p.reserved(image)
}

const releaseDocument = "audit_release"

// release records that the images up to an id were given up to selection, from a draw upwards.
type release struct {
	UpTo question.ImageID `json:"up_to"`
	From float64          `json:"from"`
	// Before is an earlier release that went deeper, when there were fewer images.
	Before *release `json:"before,omitempty"`
}

// drawOf keeps a released image out of the reserve after a restart.
func (r *release) drawOf(image question.Image) float64 {
	for ; r != nil; r = r.Before {
		if image.ID <= r.UpTo && image.Draw >= r.From {
			return 1
		}
	}
	return image.Draw
}

// then returns the record of a further release.
func (r *release) then(upTo question.ImageID, from float64) *release {
	for r != nil && (r.From >= from || r.UpTo == 0) {
		r = r.Before
	}
	return &release{UpTo: upTo, From: from, Before: r}
}

// storeRelease is called by the goroutine that calls syncImages.
func (p *Project) storeRelease(ctx context.Context) error {
	p.mu.RLock()
	releases := p.queue.Releases()
	now := p.release.then(p.sampling.Batches.Seen, p.queue.Released())
	p.mu.RUnlock()
	if releases == p.storedReleases {
		return nil
	}
	_, err := db.ChangeDocument(ctx, p.DB, releaseDocument, func(stored **release) error {
		*stored = now
		return nil
	})
	if err == nil {
		p.release = now
		p.storedReleases = releases
	}
	return err
}

// ReservedImages returns the embedded images that are kept for audits and still
// await a label, in the order in which they will be handed out.
func (p *Project) ReservedImages() []question.ImageID {
	var unanswered []question.ImageID
	cores.Urgently(func() {
		p.mu.RLock()
		defer p.mu.RUnlock()
		for _, row := range p.queue.ReservedRows() {
			if id := p.features.Image(row); !p.ledger.Consensus(id).Complete(p.ledger.Questions()) {
				unanswered = append(unanswered, id)
			}
		}
	})
	images := make([]question.Image, 0, len(unanswered))
	for _, id := range unanswered {
		if image, _ := p.Catalog.Image(id); !image.Missing {
			images = append(images, image)
		}
	}
	slices.SortFunc(images, func(a, b question.Image) int { return cmp.Compare(a.Draw, b.Draw) })
	ids := make([]question.ImageID, len(images))
	for i, image := range images {
		ids[i] = image.ID
	}
	return ids
}

// SetAuditsOnly has every task be an audit, for as long as ReservedImages has any.
func (s *state) SetAuditsOnly(only bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.SetAuditsOnly(only)
}
