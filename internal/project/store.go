package project

import (
	"context"
	"sync"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// labelStore commits what people do to the log, and takes it back. It keeps no copy of any answer.
type labelStore struct {
	suggestions suggestionLog
	*state
	db     *db.DB
	images *catalog.Catalog
	desk   *leaseDesk
	now    func() time.Time
	// refresh brings the state up to date with the database.
	refresh func(context.Context) error
	// writing makes a read of the ledger and the labels built on it one step. It is taken before any other lock.
	writing sync.Mutex
}

// commit stores the labels that build returns as one action, durably, and has the ledger reflect them.
// If the action's key is used, or the labels only repeat the person's last word, it returns that earlier action.
func (s *labelStore) commit(ctx context.Context, action db.Action, build func(*ledger.Ledger) ([]question.Label, error)) (question.ActionID, error) {
	// A label that has arrived is kept, even if its sender has gone.
	ctx = context.WithoutCancel(ctx)
	s.writing.Lock()
	defer s.writing.Unlock()
	if action.Key != "" {
		if id, err := s.db.ActionWithKey(ctx, action.Person, action.Key); id != 0 || err != nil {
			return id, err
		}
	}
	var labels []question.Label
	var repeated question.ActionID
	var err error
	s.ReadLedger(func(l *ledger.Ledger) {
		labels, err = build(l)
		repeated = l.Repeated(labels)
	})
	if err != nil {
		return 0, err
	}
	if repeated != 0 {
		earlier, err := s.db.Action(ctx, repeated)
		if err != nil {
			return 0, err
		}
		// An import in the person's name is not theirs to undo.
		if earlier.Kind != question.ByImport {
			if action.Key == "" {
				return repeated, nil
			}
			action.Repeats = repeated
			labels = nil
		}
	}
	return s.append(ctx, action, labels)
}

// append needs the writing lock.
func (s *labelStore) append(ctx context.Context, action db.Action, labels []question.Label) (question.ActionID, error) {
	action.At = s.now()
	for i := range labels {
		labels[i].At = action.At
	}
	id, err := s.db.Append(ctx, action, labels)
	if err != nil {
		return 0, err
	}
	return id, s.refresh(ctx)
}
