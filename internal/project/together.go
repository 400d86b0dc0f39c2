package project

import (
	"context"
	"slices"

	"labeler/internal/question"
)

// Burst returns the other frames of an image's burst that the person may give the same label:
// not the audit images, nor those that are labelled or with someone else. An audit image has none.
func (p *Project) Burst(person question.PersonID, id question.ImageID) []question.Image {
	if p.Reserved(id) {
		return nil
	}
	frames := p.Catalog.Burst(id)
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.DeleteFunc(frames, func(frame question.Image) bool {
		row, embedded := p.features.Row(frame.ID)
		return frame.ID == id || p.reserved(frame) || p.ledger.Consensus(frame.ID).Labels > 0 ||
			embedded && !p.queue.Holdable(row, person)
	})
}

// LabelTogether is Label for a burst or a screen. It leaves out audit images that still await their
// own answer, and ends the person's leases on the rest, which may have other questions open.
func (p *Project) LabelTogether(ctx context.Context, person question.PersonID, key string, edits []Edit, kind question.ActionKind) (question.ActionID, error) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool { return p.awaitsAudit(edit.Image) })
	action, err := p.Label(ctx, person, key, edits, kind)
	if err != nil {
		return 0, err
	}
	for _, edit := range edits {
		p.Release(person, Lease{Image: edit.Image})
	}
	return action, nil
}

func (p *Project) awaitsAudit(id question.ImageID) bool {
	reserved := p.Reserved(id)
	p.mu.RLock()
	defer p.mu.RUnlock()
	return reserved && p.ledger.Consensus(id).Labels == 0
}
