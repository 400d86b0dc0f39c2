package project

import (
	"context"

	"labeler/internal/model"
	"labeler/internal/question"
)

// Replay returns the model that m would have been, had it been taught only the listed images.
func (p *Project) Replay(ctx context.Context, m *Model, ids []question.ImageID) (*Model, error) {
	job := fitJob{placer: newPlacer(p.placer.frames), features: m.features, questions: p.Questions(), options: p.options.Learn, pool: m.pool}
	job.options.PredictOnly = true
	for _, id := range ids {
		if row, ok := m.row(id); ok && m.HasLearnt(id) {
			job.examples = append(job.examples, model.Example{Row: row, Verdict: m.verdicts()[row]})
		}
	}
	return job.model(ctx)
}
