package project

import (
	"slices"

	"labeler/internal/question"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// Calibrations correct how sure a model says it is. The zero value changes nothing.
type Calibrations struct {
	Batches sampling.Batches
	// ByQuestion has a calibration for each batch.
	ByQuestion map[question.QuestionID][]stats.Calibration
}

// Apply corrects an image's prediction, and leaves alone any that shares memory with it.
func (c Calibrations) Apply(questions question.Questions, id question.ImageID, prediction *question.Prediction) {
	if id > c.Batches.Seen {
		return
	}
	prediction.Guesses = slices.Clone(prediction.Guesses)
	for i, guess := range prediction.Guesses {
		if q, byBatch := questions.ByID(guess.Question), c.ByQuestion[guess.Question]; q != nil && byBatch != nil {
			prediction.Guesses[i] = Calibrated(q, guess, byBatch[c.Batches.Of(id)])
		}
	}
}

// Calibrated returns a guess with its confidence or standard deviation corrected. Rival classes share the doubt as before.
func Calibrated(q *question.Question, guess question.Guess, calibration stats.Calibration) question.Guess {
	guess.SD = calibration.SD(guess.SD)
	if !q.Traits().HasClasses {
		return guess
	}
	doubt := 1 - guess.Confidence
	guess.Confidence = calibration.Confidence(guess.Confidence)
	if q.Traits().OneClass && doubt > 0 {
		guess.Ranked = slices.Clone(guess.Ranked)
		for i := range guess.Ranked {
			ranked := &guess.Ranked[i]
			ranked.Chance = min(guess.Confidence, ranked.Chance*(1-guess.Confidence)/doubt)
			if ranked.Class == guess.Class {
				ranked.Chance = guess.Confidence
			}
		}
	}
	return guess
}

// SetCalibrations says how the selecting model's confidence is to be corrected where people see it.
func (p *Project) SetCalibrations(c Calibrations) { p.calibrations.Store(&c) }

// Calibrate corrects a prediction of the selecting model.
func (p *Project) Calibrate(id question.ImageID, prediction *question.Prediction) {
	if c := p.calibrations.Load(); c != nil {
		c.Apply(p.Questions(), id, prediction)
	}
}
