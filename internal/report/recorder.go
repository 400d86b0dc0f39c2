package report

import (
	"context"
	"slices"
	"time"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	// Within a step, the latest checkpoint is renewed this often at most, and with a tenth of a core.
	renewalInterval = 500 * time.Millisecond
	renewalRest     = 10
	retryInterval   = 10 * time.Second
)

// recorder is the loop that stores checkpoints.
type recorder struct {
	*Tracker
	// dense says that it records the landmark questions, and not the others.
	dense bool
	// renewed holds the questions that have had a checkpoint since the start. The
	// others keep theirs until the labels change, so that a restart moves no curve.
	renewed map[question.QuestionID]bool
	// model and images are those of the last checkpoints.
	model  *project.Model
	images []question.ImageID
}

func (r *recorder) run(ctx context.Context) {
	r.renewed = map[question.QuestionID]bool{}
	changed := r.project.Watch(ctx)
	var retargeted <-chan struct{}
	if r.dense {
		retargeted = r.retargeted
	}
	var renewAt time.Time
	for due := time.After(0); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-retargeted:
		case <-due:
		}
		start, model := time.Now(), r.project.Model()
		if start.Before(renewAt) && !r.entersStep(model) {
			due = time.After(time.Until(renewAt))
			pause(ctx, max(minRest, renewalRest*time.Since(start)))
			continue
		}
		err := r.record(ctx, model)
		r.noteFault(ctx, r, err)
		if err == nil && !r.dense {
			r.recorded.Store(model)
		}
		took := time.Since(start)
		renewAt = time.Now().Add(max(renewalInterval, renewalRest*took))
		if err != nil {
			due, took = time.After(0), retryInterval
		}
		pause(ctx, took)
	}
}

func (r *recorder) entersStep(model *project.Model) bool {
	return slices.ContainsFunc(r.questionsOf(r.dense), func(q question.Question) bool {
		labels, latest := model.Learnt(q.ID), r.historyOf(q.ID).latest
		return labels > latest.Labels && (latest.Labels == 0 || stepOf(labels) > latest.Step)
	})
}

// record stores a checkpoint for each question whose predictions have changed.
func (r *recorder) record(ctx context.Context, model *project.Model) error {
	questions := r.questionsOf(r.dense)
	if len(questions) == 0 {
		return nil
	}
	labelled := r.labelled()
	images := r.sample(model, questions, labelled)
	if model == r.model && slices.Equal(images, r.images) {
		return nil
	}
	checkpoints, err := checkpointsOf(ctx, model, questions, images, func(c db.Checkpoint) bool { return r.due(c, labelled) })
	if err != nil {
		return err
	}
	for _, c := range checkpoints {
		if latest := r.historyOf(c.Question).latest; c.Fingerprint == latest.Fingerprint && slices.Equal(c.Guesses, latest.Guesses) {
			continue
		}
		if err := r.store(ctx, c); err != nil {
			return err
		}
		r.renewed[c.Question] = true
	}
	r.model, r.images = model, images
	if slices.ContainsFunc(questions, func(q question.Question) bool { return q.Traits().HasClasses }) {
		r.sampleRest(model, r.project.Questions())
	}
	return nil
}

func (r *recorder) sampleRest(model *project.Model, questions question.Questions) {
	rest := model.SampleRest(r.project.Sampling().Batches, func(id question.ImageID) bool {
		image, _ := r.project.Catalog.Image(id)
		return image.Missing || r.consensus(id).Complete(questions)
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rest = rest
	r.revision++
}

func (r *recorder) due(c db.Checkpoint, labelled []labelledImage) bool {
	latest := r.historyOf(c.Question).latest
	if c.Fingerprint == latest.Fingerprint && !r.renewed[c.Question] {
		return false
	}
	// While a deleted cache is refilled the model knows too few of the labels, and must not overwrite the past.
	return c.Labels >= latest.Labels || trainingLabels(labelled, c.Question) < latest.Labels
}
