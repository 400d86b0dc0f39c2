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

func hasPoints(q question.Question) bool { return q.Traits().HasPoints }

func suggestsLandmarks(q question.Question) bool { return hasPoints(q) && !q.NoSuggestions }

// landmarkFitter lets several goroutines share one landmark.Learner.
type landmarkFitter struct {
	frames *landmark.Frames

	mu      sync.Mutex
	learner *landmark.Learner
}

func newLandmarkFitter(frames *landmark.Frames) *landmarkFitter {
	return &landmarkFitter{frames: frames, learner: landmark.NewLearner(frames)}
}

// fit learns from up to limit of the labels that m was taught.
func (f *landmarkFitter) fit(ctx context.Context, m *Model, limit int) (*landmark.Model, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.learner.Fit(ctx, m.questions(), maps.Collect(m.Taught()), limit)
}

// pointSuggester keeps landmark suggestions ready, which takes too long for the training loop.
type pointSuggester struct {
	fitter *landmarkFitter
	// latest may be a label or two behind.
	latest   atomic.Pointer[landmark.Model]
	upcoming chan question.ImageID
}

func newPointSuggester(frames *landmark.Frames) *pointSuggester {
	return &pointSuggester{fitter: newLandmarkFitter(frames), upcoming: make(chan question.ImageID, preparedAhead)}
}

// follow fits anew whenever the selecting model has changed, until ctx ends.
func (s *pointSuggester) follow(ctx context.Context, changes <-chan struct{}, selecting func() *Model) {
	var fitted *Model
	limit := firstExamples
	for {
		if model := selecting(); model != fitted && slices.ContainsFunc(model.questions(), suggestsLandmarks) {
			dense, err := s.fitter.fit(ctx, model, limit)
			if err != nil && ctx.Err() == nil {
				slog.Error("learning landmarks; none are suggested until it succeeds", "error", err)
			}
			s.latest.Store(dense)
			if err == nil && limit < landmark.MaxExamples && limit < model.snapshot.Learnt() {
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

// prepare computes the dense features of picks before they are handed out, until ctx ends.
func (s *pointSuggester) prepare(ctx context.Context, questions func() question.Questions) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-s.upcoming:
			if slices.ContainsFunc(questions(), suggestsLandmarks) {
				s.fitter.frames.Prepare(ctx, id)
			}
		}
	}
}

// expect names a pick. It never waits.
func (s *pointSuggester) expect(id question.ImageID) {
	select {
	case s.upcoming <- id:
	default:
	}
}

// suggest adds the latest model's points to one image's prediction, if they can be had in time.
func (s *pointSuggester) suggest(ctx context.Context, id question.ImageID, prediction *question.Prediction) {
	if s.latest.Load() == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, landmarkPatience)
	defer cancel()
	// The model is read after the slow part, by when it has usually taken in the last label.
	s.fitter.frames.Prepare(ctx, id)
	placed := []question.Prediction{*prediction}
	if s.fitter.frames.Place(ctx, s.latest.Load(), []question.ImageID{id}, placed) == nil {
		*prediction = placed[0]
	}
}
