package progress

import (
	"context"
	"slices"

	"labeler/internal/labeling"
	"labeler/internal/ledger"
	"labeler/internal/schema"
)

var errReserved = schema.Errorf(schema.Conflict, "this image is kept for a blind audit, and will be handed out in its random turn")

// Rule stores an admin's verdict on an image, which outweighs the labels that it has.
// It refuses an image that awaits an audit: a hand-picked one is no random sample.
func (t *Tracker) Rule(ctx context.Context, admin schema.PersonID, key string, id schema.ImageID, verdict schema.Verdict) (schema.ActionID, error) {
	item, err := t.Item(id)
	if err != nil {
		return 0, err
	}
	kind := schema.BySettling
	if item.Label.Labels == 0 {
		kind = schema.ByCorrection
	}
	if item.Reserved && (item.Label.Labels == 0 || slices.ContainsFunc(verdict.Answers, func(a schema.Answer) bool { return !item.Label.Covers(a.Question) })) {
		return 0, errReserved
	}
	return t.project.Label(ctx, admin, key, []labeling.Edit{{Image: id, Verdict: verdict}}, kind)
}

// Entry is one label in an image's history.
type Entry struct {
	schema.Label
	// Counts says that it is its author's latest, and that they are not excluded.
	Counts bool
}

// History returns every label that an image has had, newest first.
func (t *Tracker) History(id schema.ImageID) (entries []Entry) {
	t.project.ReadLedger(func(l *ledger.Ledger) {
		current := l.Current(id)
		for label := range l.History(id) {
			entries = append(entries, Entry{label, slices.ContainsFunc(current, func(c schema.Label) bool { return c.ID == label.ID })})
		}
	})
	return entries
}

// ruledOn reports whether an admin has ruled on an image's answer to a question.
func ruledOn(l *ledger.Ledger, id schema.ImageID, q schema.QuestionID) bool {
	return l.Consensus(id).Settled && slices.ContainsFunc(l.Current(id), func(label schema.Label) bool { return label.Settles && label.Covers(q) })
}
