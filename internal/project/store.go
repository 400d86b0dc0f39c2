package project

import (
	"context"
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
	// writing, while it is full, makes a read of the ledger and the labels built on it one step. It is taken before any lock.
	writing chan struct{}
	writes  writeQueue
}

// commit stores the labels that a write builds as one action, durably, and has the ledger reflect them.
// If the action's key is used, or the labels only repeat the person's last word, it returns that earlier action.
func (s *labelStore) commit(ctx context.Context, w *write) (question.ActionID, error) {
	s.writes.add(w)
	for {
		select {
		case <-w.done:
			return w.id, w.err
		case s.writing <- struct{}{}:
			// A label that has arrived is kept, even if its sender has gone.
			s.takeTurn(context.WithoutCancel(ctx), w)
		}
	}
}

// takeTurn stores the oldest writes, unless the caller's own is done, and empties writing.
func (s *labelStore) takeTurn(ctx context.Context, own *write) {
	defer func() { <-s.writing }()
	select {
	case <-own.done:
	default:
		s.storeGroup(ctx, s.writes.takeGroup())
	}
}

func (s *labelStore) storeGroup(ctx context.Context, group []*write) {
	var storing []*write
	var entries []db.Entry
	for _, w := range group {
		defer close(w.done)
	}
	for _, w := range group {
		entry, earlier, err := s.entryFor(ctx, w)
		if earlier != 0 || err != nil {
			w.id = earlier
			w.err = err
			continue
		}
		storing = append(storing, w)
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return
	}
	ids, err := s.append(ctx, entries...)
	for i, w := range storing {
		w.id = ids[i]
		w.err = err
	}
}

// entryFor returns what a write adds to the log or, if that is nothing, the earlier action that stands for it.
func (s *labelStore) entryFor(ctx context.Context, w *write) (entry db.Entry, earlier question.ActionID, err error) {
	entry.Action = w.action
	if w.action.Key != "" {
		if earlier, err = s.db.ActionWithKey(ctx, w.action.Person, w.action.Key); earlier != 0 || err != nil {
			return entry, earlier, err
		}
	}
	var repeated question.ActionID
	s.ReadLedger(func(l *ledger.Ledger) {
		entry.Labels, err = w.build(l)
		repeated = l.Repeated(entry.Labels)
	})
	if err != nil || repeated == 0 {
		return entry, 0, err
	}
	original, err := s.db.Action(ctx, repeated)
	switch {
	case err != nil || original.Kind == question.ByImport:
		// An import in the person's name is not theirs to undo.
		return entry, 0, err
	case w.action.Key == "":
		return entry, repeated, nil
	}
	entry.Action.Repeats = repeated
	entry.Labels = nil
	return entry, 0, nil
}

// append needs writing to be full. It returns an id for each entry, which is 0 if nothing was stored.
func (s *labelStore) append(ctx context.Context, entries ...db.Entry) ([]question.ActionID, error) {
	for i := range entries {
		entry := &entries[i]
		entry.Action.At = s.now()
		for j := range entry.Labels {
			entry.Labels[j].At = entry.Action.At
		}
	}
	ids, err := s.db.AppendAll(ctx, entries)
	if err != nil {
		return make([]question.ActionID, len(entries)), err
	}
	return ids, s.refresh(ctx)
}
