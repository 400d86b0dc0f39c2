package project

import (
	"context"
	"slices"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// Edit is a person's verdict on one image. Their earlier answers to questions that it leaves out are kept.
type Edit struct {
	Image   question.ImageID
	Verdict question.Verdict
}

// Request is one thing that a person does to the labels.
type Request struct {
	Person question.PersonID
	Kind   question.ActionKind
	// Key, if the person has used it before, has nothing stored and that earlier action returned.
	Key string
	// Lease is that of the image that the person was shown, if any.
	Lease Lease
	Edits []Edit
	// Withdraws lists, by image, the questions whose answers the person takes back. Each image needs an Edit, which may be empty.
	Withdraws map[question.ImageID][]question.QuestionID
}

// Submit stores the verdict on a leased image. Sent again it stores nothing
// and returns the same action; with other answers it is a correction.
func (s *labelStore) Submit(ctx context.Context, person question.PersonID, lease Lease, verdict question.Verdict) (question.ActionID, error) {
	return s.Store(ctx, Request{Person: person, Kind: question.ByLease, Lease: lease, Edits: []Edit{{lease.Image, verdict}}})
}

// Label stores verdicts that need no lease.
func (s *labelStore) Label(ctx context.Context, person question.PersonID, key string, edits []Edit, kind question.ActionKind) (question.ActionID, error) {
	return s.Store(ctx, Request{Person: person, Kind: kind, Key: key, Edits: edits})
}

// Store stores a request's labels as one action, durably. A burst or a screen
// leaves out the images that are not the person's to label that way.
func (s *labelStore) Store(ctx context.Context, r Request) (question.ActionID, error) {
	w := &write{action: db.Action{Person: r.Person, Kind: r.Kind, Key: r.Key}}
	for _, edit := range r.Edits {
		w.images = append(w.images, edit.Image)
	}
	w.build = func(l *ledger.Ledger) (labels []question.Label, _ error) {
		seen := map[question.ImageID]bool{}
		for _, edit := range r.Edits {
			image, err := s.image(edit.Image)
			if err != nil {
				return nil, err
			}
			if seen[image.ID] {
				return nil, question.Invalidf("labels", "image %d is listed twice", image.ID)
			}
			seen[image.ID] = true
			label, err := r.label(l, image, edit.Verdict)
			if err != nil {
				return nil, err
			}
			if s.mayLabel(r, image, label.Verdict) {
				labels = append(labels, label)
			}
		}
		if len(labels) == 0 {
			return nil, question.Invalidf("labels", "there is nothing to store: each image awaits an audit, has a label or is with someone else")
		}
		return labels, nil
	}
	id, err := s.commit(ctx, w)
	if err == nil {
		s.endLeases(r)
		s.noteAnswers(r)
		if r.Kind == question.ByBurst {
			s.noteEvent(id)
		}
	}
	return id, err
}

// label returns what the request's person says of one of its images.
func (r Request) label(l *ledger.Ledger, image question.Image, verdict question.Verdict) (question.Label, error) {
	withdraws := r.Withdraws[image.ID]
	if len(withdraws) == 0 || !verdict.Empty() {
		if err := l.Questions().Check(verdict, image); err != nil {
			return question.Label{}, err
		}
	}
	if slices.ContainsFunc(withdraws, verdict.Covers) {
		return question.Label{}, question.Invalidf("withdraw", "a question cannot be both answered and withdrawn")
	}
	purpose := question.Training
	if r.Lease.Image == image.ID {
		verdict = r.ownPart(l, verdict)
		if r.Lease.kind == queue.Audit {
			purpose = question.Audit
		}
	}
	return question.Label{
		Image: image.ID, Person: r.Person, Purpose: l.PurposeFor(image.ID, purpose),
		Settles: r.Kind == question.BySettling, Verdict: verdict, Withdraws: withdraws,
	}, nil
}

// ownPart leaves out the answers that came with the lease and were merely sent back, since they are other people's.
func (r Request) ownPart(l *ledger.Ledger, verdict question.Verdict) question.Verdict {
	shown := l.ConsensusAt(r.Lease.Image, r.Lease.shown)
	if len(shown.Answers) == 0 {
		return verdict
	}
	own := l.LabelBy(r.Lease.Image, r.Person)
	verdict.Answers = slices.DeleteFunc(slices.Clone(verdict.Answers), func(a question.Answer) bool {
		saved, wasShown := shown.Answers.For(a.Question)
		return wasShown && saved.Equal(a) && !own.Covers(a.Question)
	})
	return verdict
}

// endLeases gives back the images of a stored request, which may have other questions open.
func (s *labelStore) endLeases(r Request) {
	for _, edit := range r.Edits {
		s.desk.withRow(edit.Image, func(row int) {
			switch {
			case r.Kind == question.ByLease && !s.ledger.Consensus(edit.Image).Complete(s.ledger.Questions()):
				s.queue.Decline(row, r.Person, s.now())
			case r.Kind == question.ByLease || r.Kind == question.ByBurst || r.Kind == question.ByGrid:
				s.queue.Release(row, r.Person)
			}
		})
	}
}

func (s *labelStore) image(id question.ImageID) (question.Image, error) {
	image, ok := s.images.Image(id)
	if !ok {
		return image, question.Errorf(question.NotFound, "there is no image %d", id)
	}
	return image, nil
}
