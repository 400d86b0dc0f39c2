package project

import (
	"slices"

	"labeler/internal/question"
)

// Burst returns the other frames of an image's burst that the person may give the same label:
// not the audit images, nor those that are labelled or with someone else. An audit image has none.
func (s *labelStore) Burst(person question.PersonID, id question.ImageID) []question.Image {
	image, _ := s.images.Image(id)
	frames := s.images.Burst(id)
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.reserved(image) {
		return nil
	}
	return slices.DeleteFunc(frames, func(frame question.Image) bool { return frame.ID == id || !s.joinsBurst(person, frame) })
}

// joinsBurst needs the state's lock.
func (s *labelStore) joinsBurst(person question.PersonID, frame question.Image) bool {
	holder := s.desk.holder(frame.ID)
	return !frame.Missing && !s.reserved(frame) && s.ledger.Consensus(frame.ID).Labels == 0 && (holder == 0 || holder == person)
}

// mayLabel reports whether a request may give an image a verdict, as things stand now and not as they
// stood when the page listed it. No burst or screen answers for an audit. It needs the state's lock.
func (s *labelStore) mayLabel(r Request, image question.Image, verdict question.Verdict) bool {
	switch {
	case r.Kind != question.ByBurst && r.Kind != question.ByGrid || image.ID == r.Lease.Image:
		return true
	case s.reserved(image) && s.ledger.Consensus(image.ID).Labels == 0:
		return false
	case r.Kind == question.ByGrid || s.joinsBurst(r.Person, image) || s.desk.holder(image.ID) == r.Person:
		return true
	}
	// A burst that is sent again finds its own labels.
	return s.ledger.LabelBy(image.ID, r.Person).Equal(verdict)
}
