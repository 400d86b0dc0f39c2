package project

import (
	"context"

	"labeler/internal/catalog"
	"labeler/internal/landmark"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
)

// trainingVerdict is what the selecting model may know of an image.
func trainingVerdict(c ledger.Consensus) question.Verdict {
	if c.Purpose != question.Training {
		return question.Verdict{}
	}
	return c.Verdict
}

// exportVerdict is what the model that exports use may know of an image.
func exportVerdict(c ledger.Consensus) question.Verdict {
	if c.Purpose == question.Test {
		return question.Verdict{}
	}
	return c.Verdict
}

// examplesOf returns what verdictOf lets a model know of the embedded images.
func examplesOf(l *ledger.Ledger, features catalog.Features, verdictOf func(ledger.Consensus) question.Verdict) (examples []model.Example) {
	for id, consensus := range l.Labelled() {
		row, embedded := features.Row(id)
		if verdict := verdictOf(consensus); embedded && !verdict.Empty() {
			examples = append(examples, model.Example{Row: row, Verdict: verdict})
		}
	}
	return examples
}

// fitting is all that a model which only predicts is made from, copied so that it can be fitted without a lock.
type fitting struct {
	features  catalog.Features
	frames    *landmark.Frames
	pool      *model.Pool
	questions question.Questions
	examples  []model.Example
	options   model.Options
}

func (f fitting) run(ctx context.Context) (*Model, error) {
	if f.pool == nil || f.pool.Len() == 0 || len(f.questions) == 0 {
		return &Model{}, nil
	}
	f.options.PredictOnly = true
	online, err := model.Fit(ctx, f.pool, f.questions, f.examples, f.options)
	if err != nil {
		return nil, err
	}
	return &Model{snapshot: online.Snapshot(), features: f.features, landmarks: newLandmarkFitter(f.frames)}, nil
}

// exportFitting reuses an earlier pool, which may be nil, if it is the same.
func exportFitting(l *ledger.Ledger, features catalog.Features, frames *landmark.Frames, earlier *model.Pool) fitting {
	return fitting{
		features:  features,
		frames:    frames,
		pool:      model.NewPool(features.Len(), features.Views(), earlier),
		questions: l.Questions(),
		examples:  examplesOf(l, features, exportVerdict),
	}
}

// FitAll returns the model that exports use, which has learnt from the audits
// too. A test set is never learnt from. It needs no running project.
func FitAll(ctx context.Context, l *ledger.Ledger, images *catalog.Catalog) (*Model, error) {
	return exportFitting(l, images.Features(), landmark.NewFrames(images), nil).run(ctx)
}

// FitAll is the function FitAll for a running project, whose work on the images it reuses.
func (p *Project) FitAll(ctx context.Context, l *ledger.Ledger) (*Model, error) {
	return exportFitting(l, p.Catalog.Features(), p.points.fitter.frames, p.Model().pool()).run(ctx)
}

// Replay returns the model that m would have been, had it been taught only the listed images.
func (p *Project) Replay(ctx context.Context, m *Model, ids []question.ImageID) (*Model, error) {
	f := fitting{features: m.features, frames: p.points.fitter.frames, pool: m.pool(), questions: p.Questions(), options: p.options.Learn}
	for _, id := range ids {
		if row, ok := m.row(id); ok && m.HasLearnt(id) {
			f.examples = append(f.examples, model.Example{Row: row, Verdict: m.snapshot.Verdict(row)})
		}
	}
	return f.run(ctx)
}
