package project

import (
	"context"
	"math/rand/v2"
	"slices"

	"labeler/internal/cores"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// Refresh takes in all that has been stored in the database, by this process or another.
func (p *Project) Refresh(ctx context.Context) (err error) {
	cores.Urgently(func() { err = p.readChanges(ctx) })
	return err
}

func (p *Project) readChanges(ctx context.Context) error {
	p.reading.Lock()
	defer p.reading.Unlock()
	changes, err := p.DB.ChangesSince(ctx, p.position)
	if err != nil || changes.Position == p.position {
		return err
	}
	if p.namesUnknownImage(changes.Labels) {
		// An import identifies files by itself.
		if err := p.Catalog.Refresh(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	p.position = changes.Position

	var unembedded []question.ImageID
	teaches := !onlyMarks(changes)
	p.mu.Lock()
	for _, id := range p.ledger.Apply(changes) {
		if row, ok := p.features.Row(id); ok {
			p.syncRow(row)
			if teaches {
				p.training.addChanged(row)
			}
		} else {
			unembedded = append(unembedded, id)
		}
	}
	if changes.Revised {
		// A new question reopens images whose consensus is unchanged.
		for id := range p.ledger.Labelled() {
			if row, ok := p.features.Row(id); ok {
				p.syncRow(row)
			}
		}
	}
	p.queue.PaceAudits(p.ledger.Settings().AuditShare, p.ledger.Counts().Audits)
	p.mu.Unlock()

	p.Catalog.Want(unembedded...)
	p.changed()
	return nil
}

// CopyLedger returns all the labels so far, for work that takes too long for ReadLedger.
func (p *Project) CopyLedger(ctx context.Context) (*ledger.Ledger, error) {
	if err := p.Refresh(ctx); err != nil {
		return nil, err
	}
	var finish func() *ledger.Ledger
	cores.Urgently(func() { p.ReadLedger(func(l *ledger.Ledger) { finish = l.StartClone() }) })
	return finish(), nil
}

// onlyMarks reports whether changes leave every consensus as it was, so that no model need hear of them.
func onlyMarks(changes db.Changes) bool {
	isLabel := func(label question.Label) bool { return !label.Purpose.IsMark() }
	return !changes.Revised && len(changes.Turns) == 0 && !slices.ContainsFunc(changes.Labels, isLabel)
}

func (p *Project) namesUnknownImage(labels []question.Label) bool {
	known := question.ImageID(p.Catalog.Count())
	return slices.ContainsFunc(labels, func(label question.Label) bool { return label.Image > known })
}

// syncImages gives the queue the newly embedded images, and takes away those whose files are gone.
func (p *Project) syncImages() {
	progress := p.Catalog.Progress()
	features := p.Catalog.Features()
	folder := folderOf(p.Catalog, progress)
	missing := p.missing
	if progress.Missing != p.progress.Missing || !progress.Busy {
		missing = p.Catalog.Missing()
	}
	p.mu.Lock()
	known := p.queue.Len()
	p.features = features
	p.progress = progress
	p.extendBatches(folder)
	for row := known; row < features.Len(); row++ {
		image, _ := p.Catalog.Image(features.Image(row))
		p.queue.AddTo(p.sampling.Batches.Of(image.ID), p.release.drawOf(image))
		p.syncRow(row)
	}
	if features.Len() > known {
		p.queueExtraAudits()
	}
	if !slices.Equal(missing, p.missing) {
		for _, id := range slices.Concat(missing, p.missing) {
			if row, ok := features.Row(id); ok {
				p.syncRow(row)
			}
		}
		p.missing = missing
	}
	p.mu.Unlock()
	p.changed()
}

// syncRow tells the queue what one image still needs.
func (p *Project) syncRow(row int) {
	image, _ := p.Catalog.Image(p.features.Image(row))
	consensus := p.ledger.Consensus(image.ID)
	state := queue.Open
	if image.Missing || needsNothing(consensus, p.ledger.Questions()) {
		state = queue.Done
	}
	// An image that is drawn for an audit is asked whatever its marks.
	closed := state == queue.Open && closedByMarks(p.ledger, image.ID) && !p.queue.Reserved(row)
	p.closed.set(row, p.sampling.Batches.Of(image.ID), closed)
	p.queue.KeepReserve(len(p.closed.rows) > 0)
	if closed {
		state = queue.Done
	}
	p.queue.SetState(row, state)
	p.queue.SetAudited(row, consensus.Purpose == question.Audit)

	alone := state == queue.Done && !closed && !p.ledger.Marks(image.ID).SetAside && consensus.Opinions == 1 && !consensus.Settled && consensus.Purpose != question.Test
	if alone && !image.Missing && secondOpinionDraw(image.ID) < p.ledger.Settings().SecondOpinionShare {
		p.queue.WantSecond(row, consensus.Person)
	} else {
		p.queue.DropSecond(row)
	}
}

// needsNothing reports whether an image is not to be asked. A test image never is.
func needsNothing(consensus ledger.Consensus, questions question.Questions) bool {
	return consensus.Purpose == question.Test || consensus.Complete(questions)
}

// secondOpinionDraw is uniform in [0, 1), the same after a restart, and independent of the audit draw.
func secondOpinionDraw(id question.ImageID) float64 {
	return rand.New(rand.NewPCG(uint64(id), 2)).Float64()
}

func (p *Project) changed() {
	p.training.notify()
	p.watchers.notify()
}
