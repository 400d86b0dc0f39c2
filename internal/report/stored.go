package report

import (
	"context"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/sampling"
)

// Findings are what the dashboard and the review page say of one question.
type Findings struct {
	Detail
	Agreement Agreement
}

// Stored scores the checkpoints that a server last stored against the labels in l. The project need not be running.
func Stored(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog, design sampling.Design) (map[question.QuestionID]Findings, error) {
	checkpoints, err := d.Checkpoints(ctx)
	if err != nil {
		return nil, err
	}
	t := &Tracker{history: map[question.QuestionID]history{}}
	t.records = records{images: images, readLedger: func(read func(*ledger.Ledger)) { read(l) }}
	t.remember(checkpoints...)
	labelled := t.labelled()
	audited := population{project.CountBatches(l, images, design.Batches), design}
	findings := map[question.QuestionID]Findings{}
	for _, q := range l.Questions() {
		m := audited.measure(&q, t.historyOf(q.ID), labelled)
		findings[q.ID] = Findings{Detail{Summary: summarise(&q, m, goals{}), Breakdown: m.Breakdown}, t.compare(&q).agreement}
	}
	return findings, nil
}
