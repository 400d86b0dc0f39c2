package project

import (
	"context"
	"crypto/sha256"
	"fmt"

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

// Submit stores the verdict on a leased image, durably. Sent again it stores
// nothing and returns the same action; with other answers it is a correction.
func (p *Project) Submit(ctx context.Context, person question.PersonID, lease Lease, verdict question.Verdict) (question.ActionID, error) {
	said := sha256.Sum256(fmt.Append(nil, verdict))
	action := db.Action{Person: person, Kind: question.ByLease, Key: fmt.Sprintf("lease %s %x", lease.nonce, said[:8])}
	purpose := question.Training
	if lease.kind == queue.Audit {
		purpose = question.Audit
	}
	id, err := p.edit(ctx, action, []Edit{{lease.Image, verdict}}, purpose)
	if err != nil {
		return 0, err
	}
	p.withRow(lease.Image, func(row int) {
		if p.ledger.Consensus(lease.Image).Complete(p.ledger.Questions()) {
			p.queue.Release(row, person)
		} else {
			p.queue.Decline(row, person, p.Now())
		}
	})
	return id, nil
}

// Label stores verdicts that need no lease as one action, durably. A key that
// the person has used before stores nothing and returns that earlier action.
func (p *Project) Label(ctx context.Context, person question.PersonID, key string, edits []Edit, kind question.ActionKind) (question.ActionID, error) {
	if len(edits) == 0 {
		return 0, question.Invalidf("labels", "there is nothing to store")
	}
	return p.edit(ctx, db.Action{Person: person, Kind: kind, Key: key}, edits, question.Training)
}

func (p *Project) edit(ctx context.Context, action db.Action, edits []Edit, purpose question.Purpose) (question.ActionID, error) {
	return p.store(ctx, action, func(l *ledger.Ledger) ([]question.Label, error) {
		labels := make([]question.Label, len(edits))
		for i, edit := range edits {
			image, err := p.image(edit.Image)
			if err != nil {
				return nil, err
			}
			if err := l.Questions().Check(edit.Verdict, image); err != nil {
				return nil, err
			}
			earlier := l.LabelBy(edit.Image, action.Person)
			labels[i] = question.Label{
				Image:   edit.Image,
				Purpose: purposeFor(l, edit.Image, purpose),
				Settles: action.Kind == question.BySettling || earlier.Settles,
				Verdict: edit.Verdict.Over(earlier.Verdict),
			}
		}
		return labels, nil
	})
}

// purposeFor keeps an image on its side of the line between learning and measuring,
// through corrections, second opinions and an undo.
func purposeFor(l *ledger.Ledger, id question.ImageID, first question.Purpose) question.Purpose {
	if consensus := l.Consensus(id); consensus.Labels > 0 {
		return consensus.Purpose
	}
	for label := range l.History(id) {
		if label.Purpose == question.Audit {
			return question.Audit
		}
	}
	return first
}

// Undo reverts one of the person's actions by storing again what its labels
// replaced, and returns the new action; undoing that is a redo. Repeated, it stores nothing.
func (p *Project) Undo(ctx context.Context, person question.PersonID, id question.ActionID) (question.ActionID, error) {
	undone, err := p.DB.Action(ctx, id)
	if err != nil {
		return 0, err
	}
	if undone.Person != person {
		return 0, question.Errorf(question.Forbidden, "only the person who did something can undo it")
	}
	action := db.Action{Person: person, Kind: question.ByUndo, Key: undoKey(id)}
	return p.store(ctx, action, func(l *ledger.Ledger) (restored []question.Label, _ error) {
		for _, label := range l.OfAction(id) {
			// A label that has been corrected since is no longer this action's to take back.
			if l.LabelBy(label.Image, label.Person).Equal(l.Questions().Resolve(label.Verdict)) {
				restored = append(restored, replacedBy(l, label))
			}
		}
		return restored, nil
	})
}

// replacedBy returns the label that the same person had before this one's action, or a withdrawal.
func replacedBy(l *ledger.Ledger, label question.Label) question.Label {
	for earlier := range l.History(label.Image) {
		if earlier.Person == label.Person && earlier.Action < label.Action {
			return earlier
		}
	}
	return question.Label{Image: label.Image, Person: label.Person, Purpose: label.Purpose}
}

// store commits the labels that build returns, and has the ledger and the queue reflect them.
func (p *Project) store(ctx context.Context, action db.Action, build func(*ledger.Ledger) ([]question.Label, error)) (question.ActionID, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	var labels []question.Label
	var err error
	if p.ReadLedger(func(l *ledger.Ledger) { labels, err = build(l) }); err != nil {
		return 0, err
	}
	action.At = p.Now()
	for i := range labels {
		if labels[i].Person == 0 {
			labels[i].Person = action.Person
		}
		labels[i].At = action.At
	}
	// A label that has arrived is kept, even if its sender has gone.
	id, err := p.DB.Append(context.WithoutCancel(ctx), action, labels)
	if err != nil {
		return 0, err
	}
	return id, p.Refresh(ctx)
}
