package project

import (
	"labeler/internal/al"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// The precisions that can be promised.
const (
	minPrecision = 0.5
	maxPrecision = 0.999
)

// A sample of the unlabelled images has up to restSample, found in restProbes random rows.
const (
	restSample = 1000
	restProbes = 20_000
)

// CheckPrecision reports why accepted predictions cannot be promised a precision.
func CheckPrecision(precision float64) error {
	if within := precision >= minPrecision && precision <= maxPrecision; !within {
		return question.Invalidf("precision", "it must lie between %v and %v; 0.95 means 95%% right", minPrecision, maxPrecision)
	}
	return nil
}

// Thresholds say, for each class question, from which confidence a guess can be accepted unseen.
type Thresholds map[question.QuestionID]stats.Thresholds[question.ClassID]

// Accepts reports whether a guess reaches its threshold. Sliders and landmarks have none, and always do.
func (t Thresholds) Accepts(guess question.Guess) bool {
	thresholds, limited := t[guess.Question]
	return !limited || guess.Confidence >= thresholds.For(guess.Class)
}

// Thresholds finds the thresholds at which the accepted classes of a model from FitAll reach
// a precision. That model has learnt the audits in l, so each is predicted with its own label left out.
func (m *Model) Thresholds(l *ledger.Ledger, precision float64) (Thresholds, error) {
	if err := CheckPrecision(precision); err != nil {
		return nil, err
	}
	thresholds := Thresholds{}
	rest := m.SampleRest(func(id question.ImageID) bool { return l.Consensus(id).Complete(l.Questions()) })
	for _, q := range l.Questions() {
		if !q.Traits().HasClasses {
			continue
		}
		var trials []stats.Trial[question.ClassID]
		for _, left := range m.LeaveOneOut(q.ID) {
			guess, guessed := left.For(q.ID)
			if label := l.Consensus(left.Image); label.Purpose == question.Audit && guessed && !left.Unnameable {
				answer, answered := label.Answers.For(q.ID)
				right := answered && q.Right(guess.Answer, answer)
				trials = append(trials, stats.Trial[question.ClassID]{Guess: classGuess(guess), Right: right})
			}
		}
		thresholds[q.ID] = stats.Accept(trials, rest.Guesses(q.ID), precision)
	}
	return thresholds, nil
}

// Rest is the predictions for a uniform sample of the images that people have yet to answer.
type Rest []question.Prediction

// SampleRest predicts a sample of the images that are not done.
func (m *Model) SampleRest(done func(question.ImageID) bool) Rest {
	var ids []question.ImageID
	for _, row := range al.Sample(m.Images(), restProbes, 0) {
		if id := m.features.Image(row); !done(id) {
			ids = append(ids, id)
		}
	}
	kept := al.Sample(len(ids), restSample, 0)
	sample := make([]question.ImageID, len(kept))
	for i, position := range kept {
		sample[i] = ids[position]
	}
	return m.Predict(sample)
}

// Guesses returns the classes guessed for a question, where the image is not thought unnameable.
func (r Rest) Guesses(q question.QuestionID) (guesses []stats.Guess[question.ClassID]) {
	for _, prediction := range r {
		if guess, ok := prediction.For(q); ok && !prediction.Unnameable {
			guesses = append(guesses, classGuess(guess))
		}
	}
	return guesses
}

func classGuess(guess question.Guess) stats.Guess[question.ClassID] {
	return stats.Guess[question.ClassID]{Class: guess.Class, Confidence: guess.Confidence}
}
