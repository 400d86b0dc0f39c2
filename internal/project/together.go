package project

import (
	"slices"

	"labeler/internal/question"
)

// EventFrames returns the frames of an image's event, before it and after it, that the person may label with it: the
// nearest that fit a screen, but no audit image, and none that is labelled or with someone else. An audit image has none.
func (s *labelStore) EventFrames(person question.PersonID, id question.ImageID) (before, after []question.Image) {
	frames := s.images.EventAround(id)
	at := slices.IndexFunc(frames, func(frame question.Image) bool { return frame.ID == id })
	s.mu.RLock()
	defer s.mu.RUnlock()
	if at < 0 || s.reserved(frames[at]) {
		return nil, nil
	}
	taken := func(frame question.Image) bool { return !s.joinsBurst(person, frame) }
	before = slices.DeleteFunc(frames[:at], taken)
	after = slices.DeleteFunc(frames[at+1:], taken)
	const room = ScreenSize - 1
	earlier := min(len(before), max(room/2, room-len(after)))
	return before[len(before)-earlier:], after[:min(len(after), room-earlier)]
}

func (s *labelStore) noteEvent(action question.ActionID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latestEvents = append(s.latestEvents[max(0, len(s.latestEvents)-teachingWindow):], action)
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
