package project

import (
	"context"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/sampling"
)

const (
	roundsDocument = "extra_audits"
	// maxVisit is the most frames that are taken to err together. A longer event, such
	// as a film, is a population of its own, of which the audits are a plain random sample.
	maxVisit = 100
)

// Sampling is how a project's audits are drawn. It never changes.
type Sampling struct {
	Batches sampling.Batches
	Rounds  []sampling.Round
}

// LoadSampling reads how audits are drawn in a project that need not be running.
func LoadSampling(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog) (Sampling, error) {
	return loadSampling(ctx, d, images, func() (*ledger.Ledger, error) { return l, nil })
}

func loadSampling(ctx context.Context, d *db.DB, images *catalog.Catalog, labels func() (*ledger.Ledger, error)) (s Sampling, err error) {
	if s.Batches, err = loadBatches(ctx, d, images, labels); err != nil {
		return s, err
	}
	s.Rounds, err = db.Document[[]sampling.Round](ctx, d, roundsDocument)
	return s, err
}

// Sampling returns how audits are drawn.
func (s *state) Sampling() Sampling {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.sampling
}

// Design weighs the listed audits.
func (s Sampling) Design(ids []question.ImageID, images *catalog.Catalog, consensusOf func(question.ImageID) ledger.Consensus) sampling.Design {
	fields := images.Fields()
	audits := make([]sampling.Audit, len(ids))
	for i, id := range ids {
		image, _ := images.Image(id)
		audits[i] = sampling.Audit{Image: id, Draw: image.Draw}
		frames := fields.EventItems(id)
		if len(frames) == 1 || len(frames) > maxVisit {
			continue
		}
		audits[i].Event = fields.Event(id)
		taught := 0
		for _, frame := range frames {
			if consensus := consensusOf(frame); consensus.Labels == 0 {
				taught--
			} else if consensus.Purpose == question.Training {
				taught++
			}
		}
		audits[i].EventTaught = taught > 0
	}
	return sampling.NewDesign(s.Batches, s.Rounds, audits)
}

// AskRound has a round of extra audits asked before anything else, in place of any that goes on.
func (p *Project) AskRound(ctx context.Context, round sampling.Round) error {
	return p.changeRounds(ctx, round)
}

// StopRound ends the asking of extra audits. Those that were answered still count.
func (p *Project) StopRound(ctx context.Context) error { return p.changeRounds(ctx) }

func (p *Project) changeRounds(ctx context.Context, added ...sampling.Round) error {
	p.reading.Lock()
	defer p.reading.Unlock()
	rounds, err := db.ChangeDocument(ctx, p.DB, roundsDocument, func(rounds *[]sampling.Round) error {
		for i := range *rounds {
			(*rounds)[i].Stopped = true
		}
		*rounds = append(*rounds, added...)
		return nil
	})
	if err != nil {
		return err
	}
	p.mu.Lock()
	p.sampling.Rounds = rounds
	p.queueExtraAudits()
	p.mu.Unlock()
	p.changed()
	return nil
}

// queueExtraAudits needs the lock.
func (p *Project) queueExtraAudits() {
	var rows []int
	for _, id := range sampling.Asked(p.sampling.Rounds) {
		if row, embedded := p.features.Row(id); embedded {
			rows = append(rows, row)
		}
	}
	p.queue.SetExtraAudits(rows)
	for _, row := range slices.Concat(p.extraAudits, rows) {
		p.syncRow(row)
	}
	p.extraAudits = rows
}

// ExtraAudits counts the extra audits that have yet to be answered.
func (s *state) ExtraAudits() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(slices.DeleteFunc(sampling.Asked(s.sampling.Rounds), func(id question.ImageID) bool {
		row, embedded := s.features.Row(id)
		return !embedded || !s.queue.IsOpen(row)
	}))
}
