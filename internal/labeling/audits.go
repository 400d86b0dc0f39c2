package labeling

import (
	"cmp"
	"slices"

	"labeler/internal/schema"
)

// Reserved reports whether an image is kept for audits, so that no prediction for it may be shown before it is labelled.
func (p *Project) Reserved(id schema.ImageID) bool {
	image, ok := p.Catalog.Image(id)
	p.mu.RLock()
	defer p.mu.RUnlock()
	return ok && image.Draw < p.queue.Threshold()
}

// ReservedImages returns the embedded images that are kept for audits and still
// await a label, in the order in which they will be handed out.
func (p *Project) ReservedImages() []schema.ImageID {
	var images []schema.Image
	p.mu.RLock()
	for _, row := range p.queue.ReservedRows() {
		image, _ := p.Catalog.Image(p.features.Image(row))
		if !image.Missing && !p.ledger.Consensus(image.ID).Complete(p.ledger.Questions()) {
			images = append(images, image)
		}
	}
	p.mu.RUnlock()
	slices.SortFunc(images, func(a, b schema.Image) int { return cmp.Compare(a.Draw, b.Draw) })
	ids := make([]schema.ImageID, len(images))
	for i, image := range images {
		ids[i] = image.ID
	}
	return ids
}

// SetAuditsOnly has every task be an audit, for as long as ReservedImages has any.
func (p *Project) SetAuditsOnly(only bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue.SetAuditsOnly(only)
}
