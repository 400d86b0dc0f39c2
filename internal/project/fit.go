package project

import (
	"context"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/landmark"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
)

// fitJob is all that a fit needs, copied so that it can run without a lock.
type fitJob struct {
	placer    *placer
	features  catalog.Features
	questions question.Questions
	examples  []model.Example
	options   model.Options
	pool      *model.Pool
}

// fitted are models together with what they were fitted on and have been taught since.
type fitted struct {
	models    *model.Models
	pool      *model.Pool
	placer    *placer
	features  catalog.Features
	rows      int
	questions question.Questions
	taught    map[int]question.Verdict
	// answered mirrors taught's keys, for the selection loop.
	answered []bool
	// lessons lists all that was taught. It only grows, so snapshots share it.
	lessons []model.Example
	// outdated says that the models and the ledger differ by more than an update can mend.
	outdated bool
}

func newFitJob(placer *placer, features catalog.Features, l *ledger.Ledger, verdictOf func(ledger.Consensus) question.Verdict, options model.Options, previous *Model) fitJob {
	options.Previous = previous.snapshot
	job := fitJob{placer: placer, features: features, questions: l.Questions(), options: options, pool: previous.pool}
	for id, consensus := range l.Labelled() {
		if row, embedded := features.Row(id); embedded {
			if verdict := verdictOf(consensus); !verdict.Empty() {
				job.examples = append(job.examples, model.Example{Row: row, Verdict: verdict})
			}
		}
	}
	return job
}

func (job fitJob) run(ctx context.Context) (*fitted, error) {
	rows := job.features.Len()
	f := &fitted{
		pool: model.NewPool(rows, job.features.Views(), job.pool), placer: job.placer, features: job.features, rows: rows, questions: job.questions,
		taught: make(map[int]question.Verdict, len(job.examples)), answered: make([]bool, rows),
	}
	var err error
	if f.models, err = model.Fit(ctx, f.pool, job.questions, job.examples, job.options); err != nil {
		return nil, err
	}
	for _, e := range job.examples {
		f.remember(e)
	}
	return f, nil
}

// teach gives the models the answers that are new to them, and returns for how many images it did.
// An answer that changed or went cannot be taken back by an update, so it calls for a rebuild.
// So do examples beyond the limit most, for which a refit is quicker.
func (f *fitted) teach(examples []model.Example, most int) int {
	if len(examples) > most {
		f.outdated = true
		return 0
	}
	var fresh []model.Example
	for _, e := range examples {
		taught := f.taught[e.Row]
		if e.Verdict.Equal(taught) {
			continue
		}
		added, onlyAdds := additions(taught, e.Verdict)
		known := !slices.ContainsFunc(added.Answers, func(a question.Answer) bool { return f.questions.ByID(a.Question) == nil })
		if !onlyAdds || !known || e.Row >= f.rows {
			f.outdated = true
			continue
		}
		f.remember(e)
		fresh = append(fresh, model.Example{Row: e.Row, Verdict: added})
	}
	if len(fresh) > 0 {
		f.models.Observe(fresh...)
	}
	return len(fresh)
}

// additions returns what now says beyond before, and whether it still says all that before did.
func additions(before, now question.Verdict) (added question.Verdict, onlyAdds bool) {
	if before.Empty() {
		return now, true
	}
	added.Answers = slices.DeleteFunc(slices.Clone(now.Answers), func(a question.Answer) bool { return before.Covers(a.Question) })
	return added, !before.Unnameable && before.Over(added).Equal(now)
}

func (f *fitted) remember(e model.Example) {
	f.taught[e.Row], f.answered[e.Row], f.lessons = e.Verdict, true, append(f.lessons, e)
}

func (f *fitted) snapshot() *Model {
	return &Model{snapshot: f.models.Snapshot(), pool: f.pool, placer: f.placer, questions: f.questions, features: f.features, lessons: slices.Clip(f.lessons)}
}

// FitAll returns the model that exports use, which has learnt from the audits
// too. A test set is never learnt from. It needs no running project.
func FitAll(ctx context.Context, l *ledger.Ledger, images *catalog.Catalog) (*Model, error) {
	return newFitJob(newPlacer(landmark.NewFrames(images)), images.Features(), l, exportVerdict, model.Options{PredictOnly: true}, &Model{}).model(ctx)
}

// FitAll is the function FitAll for a running project.
func (p *Project) FitAll(ctx context.Context) (*Model, error) {
	p.mu.RLock()
	job := newFitJob(newPlacer(p.placer.frames), p.features, p.ledger, exportVerdict, model.Options{PredictOnly: true}, &Model{pool: p.Model().pool})
	p.mu.RUnlock()
	return job.model(ctx)
}

func (job fitJob) model(ctx context.Context) (*Model, error) {
	if job.features.Len() == 0 || len(job.questions) == 0 {
		return &Model{}, nil
	}
	f, err := job.run(ctx)
	if err != nil {
		return nil, err
	}
	return f.snapshot(), nil
}

func exportVerdict(c ledger.Consensus) question.Verdict {
	if c.Purpose == question.Test {
		return question.Verdict{}
	}
	return c.Verdict
}
