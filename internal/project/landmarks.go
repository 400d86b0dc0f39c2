package project

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/landmark"
	"labeler/internal/question"
)

const (
	// landmarkPatience is the longest that a task waits for suggested points before it goes without.
	landmarkPatience = 2 * time.Second
	// firstExamples is how many labels give the first suggestions after a restart, while the rest are read.
	firstExamples = 8
	// preparedAhead bounds the picks that wait for their dense features.
	preparedAhead = 4
)

// placer runs the dense landmark predictor, which is too slow for the trainer's goroutine.
type placer struct {
	frames *landmark.Frames
	// fitting guards learner.
	fitting sync.Mutex
	learner *landmark.Learner
	// latest serves suggestions. It may be a label or two behind.
	latest   atomic.Pointer[landmark.Model]
	upcoming chan question.ImageID
}

func newPlacer(frames *landmark.Frames) *placer {
	return &placer{frames: frames, learner: landmark.NewLearner(frames), upcoming: make(chan question.ImageID, preparedAhead)}
}

func (pl *placer) fit(ctx context.Context, m *Model, limit int) (*landmark.Model, error) {
	pl.fitting.Lock()
	defer pl.fitting.Unlock()
	return pl.learner.Fit(ctx, m.questions, maps.Collect(m.Lessons()), limit)
}

// Place adds the guesses at landmark questions, which Predict leaves out, to the images' predictions.
// Each image takes about a pass of the encoder.
func (m *Model) Place(ctx context.Context, ids []question.ImageID, predictions []question.Prediction) error {
	if !slices.ContainsFunc(m.questions, isLandmarks) {
		return nil
	}
	if m.dense.Load() == nil {
		dense, err := m.placer.fit(ctx, m, landmark.MaxExamples)
		if err != nil {
			return err
		}
		m.dense.Store(dense)
	}
	return m.placer.frames.Place(ctx, m.dense.Load(), ids, predictions)
}

func isLandmarks(q question.Question) bool { return q.Kind == question.Landmarks }

func suggestsLandmarks(q question.Question) bool { return isLandmarks(q) && !q.NoSuggestions }

// followLandmarks refits the suggestions after each change of the selecting model's labels.
func (p *Project) followLandmarks(ctx context.Context) {
	var fitted *Model
	limit, changes := firstExamples, p.Watch(ctx)
	for {
		if model := p.Model(); model != fitted && slices.ContainsFunc(model.questions, suggestsLandmarks) {
			dense, err := p.placer.fit(ctx, model, limit)
			if err != nil && ctx.Err() == nil {
				slog.Error("learning landmarks; none are suggested until it succeeds", "error", err)
			}
			p.placer.latest.Store(dense)
			if err == nil && limit < landmark.MaxExamples && limit < len(model.lessons) {
				limit = min(2*limit, landmark.MaxExamples)
				continue
			}
			fitted = model
		}
		select {
		case <-ctx.Done():
			return
		case <-changes:
		}
	}
}

// prepareLandmarks computes the dense features of picks before they are handed out.
func (p *Project) prepareLandmarks(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-p.placer.upcoming:
			if slices.ContainsFunc(p.Questions(), suggestsLandmarks) {
				p.placer.frames.Prepare(ctx, id)
			}
		}
	}
}

func (pl *placer) expect(id question.ImageID) {
	select {
	case pl.upcoming <- id:
	default:
	}
}

// suggestPoints adds the latest model's points to one image's prediction, if they can be had in time.
func (pl *placer) suggestPoints(ctx context.Context, id question.ImageID, prediction *question.Prediction) {
	if pl.latest.Load() == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, landmarkPatience)
	defer cancel()
	// The model is read after the slow part, by when it has usually taken in the last label.
	pl.frames.Prepare(ctx, id)
	placed := []question.Prediction{*prediction}
	if pl.frames.Place(ctx, pl.latest.Load(), []question.ImageID{id}, placed) == nil {
		*prediction = placed[0]
	}
}
