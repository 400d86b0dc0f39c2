package project

import (
	"maps"
	"sync"

	"labeler/internal/question"
)

// labelsPerLag lets a team's suggestions lack the latest label only for each so many that the model has.
const labelsPerLag = 100

// guessesAhead holds the predictions for the picks that are ready. Several cost
// the training loop little more than one, where each would be half of a request's work.
type guessesAhead struct {
	mu      sync.Mutex
	byImage map[question.ImageID]guessAhead
	// lag is how many labels the model may have learnt since a prediction that is used.
	lag int
}

type guessAhead struct {
	prediction question.Prediction
	by         modelVersion
}

// modelVersion tells the selecting model's snapshots apart without keeping them in memory.
type modelVersion struct {
	fit    int
	learnt int
}

func (m *Model) version() modelVersion {
	if m.snapshot == nil {
		return modelVersion{}
	}
	return modelVersion{m.fit, m.snapshot.Learnt()}
}

// add predicts new picks for a team of so many people, and forgets the predictions that are too old.
func (a *guessesAhead) add(m *Model, picks []question.ImageID, people int) {
	predictions := m.Predict(picks)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lag = max(0, min(people-1, m.version().learnt/labelsPerLag))
	if a.byImage == nil {
		a.byImage = map[question.ImageID]guessAhead{}
	}
	maps.DeleteFunc(a.byImage, func(_ question.ImageID, guess guessAhead) bool { return !a.standsFor(m, guess) })
	for i, id := range picks {
		a.byImage[id] = guessAhead{predictions[i], m.version()}
	}
}

// predict is Model.Predict for one image, whose prediction may have been made ahead.
func (a *guessesAhead) predict(m *Model, id question.ImageID) question.Prediction {
	a.mu.Lock()
	guess, made := a.byImage[id]
	made = made && a.standsFor(m, guess)
	delete(a.byImage, id)
	a.mu.Unlock()
	if made {
		return guess.prediction
	}
	return m.Predict([]question.ImageID{id})[0]
}

func (a *guessesAhead) standsFor(m *Model, guess guessAhead) bool {
	now := m.version()
	return now.fit == guess.by.fit && now.learnt-guess.by.learnt <= a.lag
}
