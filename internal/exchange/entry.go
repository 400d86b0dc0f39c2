package exchange

import (
	"math"
	"slices"
	"strconv"
	"time"

	"labeler/internal/question"
)

// entry is what an export says of one file.
type entry struct {
	path  string
	image question.Image

	// The people's part.
	question.Verdict
	annotator     string
	at            time.Time
	test, settles bool

	// model has guesses only for questions that the people's part does not cover.
	model question.Prediction
}

// source says who gave the entry's answers.
func (e *entry) source() string {
	switch {
	case e.Empty():
		return sourceModel
	case len(e.model.Guesses) > 0:
		return sourceMixed
	}
	return sourceHuman
}

// answer returns the answer to a question and who gave it, which is "" if nobody did.
// Only a model's answer has its confidence filled in.
func (e *entry) answer(q question.QuestionID) (question.Guess, string) {
	if answer, ok := e.Answers.For(q); ok {
		return question.Guess{Answer: answer}, sourceHuman
	}
	if guess, ok := e.model.For(q); ok {
		return guess, sourceModel
	}
	return question.Guess{}, ""
}

func (e *entry) split() string {
	if e.test {
		return splitTest
	}
	return pick(e.Empty(), "", splitPool)
}

// addPrediction takes the model's word where people gave none, without the digits that mean nothing.
func (e *entry) addPrediction(prediction question.Prediction, accept func(question.Guess) bool) {
	if prediction.Unnameable {
		e.model.Unnameable = true
		return
	}
	for _, guess := range prediction.Guesses {
		if e.Covers(guess.Question) || !accept(guess) {
			continue
		}
		guess.Confidence, guess.Value, guess.SD = roundTo(guess.Confidence, 4), significant(guess.Value, 6), significant(guess.SD, 3)
		guess.Points, guess.PointConfidence = slices.Clone(guess.Points), slices.Clone(guess.PointConfidence)
		for i, p := range guess.Points {
			guess.Points[i].X, guess.Points[i].Y = roundTo(p.X, 2), roundTo(p.Y, 2)
		}
		for i, confidence := range guess.PointConfidence {
			guess.PointConfidence[i] = roundTo(confidence, 4)
		}
		e.model.Guesses = append(e.model.Guesses, guess)
	}
}

// pointConfidence is 0 for a point on which the model gave none.
func pointConfidence(guess question.Guess, i int) float64 {
	if i >= len(guess.PointConfidence) {
		return 0
	}
	return guess.PointConfidence[i]
}

// poseConfidence is the mean confidence of a guess's points.
func poseConfidence(guess question.Guess) float64 {
	sum := 0.0
	for _, confidence := range guess.PointConfidence {
		sum += confidence
	}
	return roundTo(sum/float64(max(1, len(guess.PointConfidence))), 4)
}

func roundTo(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

func significant(value float64, digits int) float64 {
	if value == 0 {
		return 0
	}
	return parseFinite(strconv.FormatFloat(value, 'g', digits, 64))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
