package project

import (
	"sync"

	"labeler/internal/catalog"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/trainer"
)

// state is the labels, the queue and the images, which must be seen to change together.
type state struct {
	// mu guards all below. It is never held across a query or a model update.
	mu       sync.RWMutex
	ledger   *ledger.Ledger
	queue    *queue.Queue
	features catalog.Features
	// progress is the catalog's, as of features. Only syncImages changes it and missing.
	progress catalog.Progress
	// missing lists the images that are not on offer.
	missing  []question.ImageID
	sampling Sampling
	// latestEvents are the latest actions that labelled an event, which the ledger cannot tell from screens.
	latestEvents []question.ActionID
	// extraAudits are the rows of the audits that narrow an estimate.
	extraAudits []int
	closed      closedRows
}

// ReadLedger calls read with the labels held still. Labelling waits meanwhile,
// so read must be brief, and must not call the project's other methods.
func (s *state) ReadLedger(read func(*ledger.Ledger)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	read(s.ledger)
}

// inputs needs the lock.
func (s *state) inputs() trainer.Inputs {
	return trainer.Inputs{
		Rows:      s.features.Len(),
		Views:     s.features.Views(),
		Growing:   s.progress.Busy,
		Questions: s.ledger.Questions(),
		Reserve:   trainer.ReserveOf(s.queue),
	}
}

// trainingExamples returns what the selecting model may know of some rows. It needs the lock.
func (s *state) trainingExamples(rows []int) []model.Example {
	examples := make([]model.Example, len(rows))
	for i, row := range rows {
		examples[i] = model.Example{Row: row, Verdict: trainingVerdict(s.ledger.Consensus(s.features.Image(row)))}
	}
	return examples
}

// reserved needs the lock.
func (s *state) reserved(image question.Image) bool {
	if row, embedded := s.features.Row(image.ID); embedded {
		return s.queue.Reserved(row)
	}
	return s.queue.WouldReserve(s.sampling.Batches.Of(image.ID), image.Draw)
}
