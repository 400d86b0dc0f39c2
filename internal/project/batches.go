package project

import (
	"context"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/sampling"
)

const (
	batchesDocument = "batches"
	// minHandedOut is how many labels show that a project which recorded no batches has been served.
	minHandedOut = 10
)

// StoredBatches returns the batches as a server last recorded them.
func StoredBatches(ctx context.Context, d *db.DB) (sampling.Batches, error) {
	return db.Document[sampling.Batches](ctx, d, batchesDocument)
}

// loadBatches returns the stored batches, extended to the images that have been read since.
// It calls for the labels only if there are such images, and stores nothing.
func loadBatches(ctx context.Context, d *db.DB, images *catalog.Catalog, labels func() (*ledger.Ledger, error)) (sampling.Batches, error) {
	batches, err := StoredBatches(ctx, d)
	folder := folderOf(images, images.Progress())
	if err != nil || batches.Seen >= folder.Last {
		return batches, err
	}
	l, err := labels()
	if err != nil {
		return batches, err
	}
	if batches.Seen > 0 {
		return batches.Extend(folder, labelledIn(l), time.Now()), nil
	}
	ids := handedOut(l.Log())
	batches = sampling.Infer(ids, folder.Last, func(id question.ImageID) string {
		image, _ := images.Image(id)
		return image.Path
	})
	batches.Complete = len(ids) >= minHandedOut
	return batches, nil
}

// handedOut lists the images that were labelled one at a time, which leaves out imports.
func handedOut(log []question.Label) (ids []question.ImageID) {
	seen := map[question.ImageID]bool{}
	for i, label := range log {
		alone := (i == 0 || log[i-1].Action != label.Action) && (i+1 == len(log) || log[i+1].Action != label.Action)
		if alone && !seen[label.Image] {
			seen[label.Image] = true
			ids = append(ids, label.Image)
		}
	}
	return ids
}

// folderOf takes the progress as it was before the call, so that no image is mistaken for a later arrival.
func folderOf(images *catalog.Catalog, progress catalog.Progress) sampling.Folder {
	folder := sampling.Folder{Last: question.ImageID(images.Count()), Busy: progress.Busy}
	if progress.Busy {
		folder.Unread = progress.Images - progress.Embedded
	}
	return folder
}

func labelledIn(l *ledger.Ledger) func(first, last question.ImageID) int {
	return func(first, last question.ImageID) (labelled int) {
		for id := first; id <= last; id++ {
			if l.Consensus(id).Labels > 0 {
				labelled++
			}
		}
		return labelled
	}
}

// extendBatches gives new images a batch, and each batch its reserve. It needs the lock.
func (p *Project) extendBatches(folder sampling.Folder) {
	p.sampling.Batches = p.sampling.Batches.Extend(folder, labelledIn(p.ledger), p.Now())
	batches := p.sampling.Batches
	for index := range batches.Len() {
		size := batches.Size(index)
		if batches.Len() == 1 && !batches.Complete {
			size = max(p.progress.Images, p.features.Len())
		} else if index == batches.Len()-1 && !batches.Complete {
			size += folder.Unread
		}
		p.queue.ReserveBatch(index, size, folder.Busy)
	}
}

// storeBatches is called by the goroutine that calls syncImages. While a batch is being read, its growth need not be stored.
func (p *Project) storeBatches(ctx context.Context) error {
	now := p.Sampling().Batches
	stored := p.storedBatches
	if now.Len() == stored.Len() && now.Complete == stored.Complete && (now.Seen == stored.Seen || !now.Complete && stored.Seen > 0) {
		return nil
	}
	_, err := db.ChangeDocument(ctx, p.DB, batchesDocument, func(batches *sampling.Batches) error {
		*batches = now
		return nil
	})
	if err == nil {
		p.storedBatches = now
	}
	return err
}

// Batch is the images that joined the project together, and how far they have been checked.
type Batch struct {
	Number     int       `json:"number" doc:"From 1, in the order of joining."`
	Added      time.Time `json:"added,omitzero"`
	Images     int       `json:"images"`
	Unlabelled int       `json:"unlabelled" doc:"Images that lack a person's answer, accepted ones and those set aside included."`
	Audits     int       `json:"audits"`
	Needed     int       `json:"needed" doc:"How many more audits it takes to check the batch."`
	Waiting    int       `json:"waiting" doc:"Audit images that have yet to be asked."`
}

func batchesIn(q *queue.Queue, batches sampling.Batches) []Batch {
	counted := make([]Batch, batches.Len())
	for index := range counted {
		counts := q.BatchCounts(index)
		counted[index] = Batch{
			Number: index + 1, Added: batches.At(index).Added,
			Images: counts.Rows, Unlabelled: counts.Open, Audits: counts.Audited, Needed: counts.Needed, Waiting: counts.Waiting,
		}
	}
	return counted
}

// CountBatches is Project.Batches for a project that need not be running.
func CountBatches(l *ledger.Ledger, images *catalog.Catalog, batches sampling.Batches) []Batch {
	q := queue.New(0)
	for index := range batches.Len() {
		q.ReserveBatch(index, batches.Size(index), false)
	}
	for image := range images.Items() {
		if image.Missing {
			continue
		}
		row := q.Len()
		consensus := l.Consensus(image.ID)
		q.AddTo(batches.Of(image.ID), image.Draw)
		q.SetAudited(row, consensus.Purpose == question.Audit)
		if needsNothing(consensus, l.Questions()) {
			q.SetState(row, queue.Done)
		}
	}
	return batchesIn(q, batches)
}

// Batches counts each batch.
func (s *state) Batches() []Batch {
	s.mu.RLock()
	defer s.mu.RUnlock()
	batches := batchesIn(s.queue, s.sampling.Batches)
	for index, closed := range s.closed.byBatch {
		batches[index].Unlabelled += closed
	}
	for _, id := range s.missing {
		if _, embedded := s.features.Row(id); embedded {
			batches[s.sampling.Batches.Of(id)].Images--
		}
	}
	if last := &batches[len(batches)-1]; s.progress.Busy && !s.sampling.Batches.Complete {
		last.Images += s.progress.Images - s.progress.Embedded
		last.Unlabelled += s.progress.Images - s.progress.Embedded
	}
	return batches
}
