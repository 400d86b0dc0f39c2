package simulate

import (
	"cmp"
	"context"
	"slices"

	"labeler/internal/landmark"
	"labeler/internal/model"
	"labeler/internal/question"
)

// densePredictor places a run's landmarks as the server does.
type densePredictor struct {
	learner *landmark.Learner
	// place fits the labels of the last refitDense and predicts. Fitting waits for it, since most steps may go unscored.
	place func(ids []question.ImageID, predictions []question.Prediction) error
	// err is the first failure of place, which ends the run.
	err error
}

// newDensePredictor returns nil unless there are landmarks and the model is auto's.
func (s *simulation) newDensePredictor(options model.Options) *densePredictor {
	asked := slices.ContainsFunc(s.Questions, func(q question.Question) bool { return q.Traits().HasPoints })
	if !asked || s.Frames == nil || cmp.Or(options.Model, options.Strategy) != model.Auto {
		return nil
	}
	return &densePredictor{learner: landmark.NewLearner(s.Frames)}
}

func (r *run) refitDense(ctx context.Context) error {
	if r.dense == nil {
		return nil
	}
	labels := landmark.Labels{}
	for _, e := range r.examples[r.exported] {
		labels[r.Items[e.Row].Image.ID] = e.Verdict
	}
	r.dense.place = func(ids []question.ImageID, predictions []question.Prediction) error {
		model, err := r.dense.learner.Fit(ctx, r.Questions, labels, landmark.MaxExamples)
		if err != nil {
			return err
		}
		return r.Frames.Place(ctx, model, ids, predictions)
	}
	return r.dense.err
}

func (r *run) place(rows []int, predictions []question.Prediction) {
	ids := make([]question.ImageID, len(rows))
	for i, row := range rows {
		ids[i] = r.Items[row].Image.ID
	}
	r.dense.err = cmp.Or(r.dense.err, r.dense.place(ids, predictions))
}

func (r *run) denseError() error {
	if r.dense == nil {
		return nil
	}
	return r.dense.err
}
