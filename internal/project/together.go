package project

import (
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
	return slices.DeleteFunc(frames, func(frame question.Image) bool { return frame.ID == id || !p.joinsBurst(person, frame) })
}

// joinsBurst needs the project's lock.
func (p *Project) joinsBurst(person question.PersonID, frame question.Image) bool {
	holder := p.holder(frame.ID)
	return !frame.Missing && !p.reserved(frame) && p.ledger.Consensus(frame.ID).Labels == 0 && (holder == 0 || holder == person)
}

// holder returns the person to whom an image is leased, or 0. It needs the project's lock.
func (p *Project) holder(id question.ImageID) question.PersonID {
	if row, embedded := p.features.Row(id); embedded {
		return p.queue.Holder(row, p.Now())
	}
	return 0
}

// mayLabel reports whether a request may give an image a verdict, as things stand now and not as they
// stood when the page listed it. No burst or screen answers for an audit. It needs the project's lock.
func (p *Project) mayLabel(r Request, image question.Image, verdict question.Verdict) bool {
	switch {
	case r.Kind != question.ByBurst && r.Kind != question.ByGrid || image.ID == r.Lease.Image:
		return true
	case p.reserved(image) && p.ledger.Consensus(image.ID).Labels == 0:
		return false
	case r.Kind == question.ByGrid || p.joinsBurst(r.Person, image) || p.holder(image.ID) == r.Person:
		return true
	}
	// A burst that is sent again finds its own labels.
	return p.ledger.LabelBy(image.ID, r.Person).Equal(verdict)
}
