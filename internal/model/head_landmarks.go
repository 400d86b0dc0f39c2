package model

import (
	"math"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Each landmark has three outputs.
const (
	pointX = iota
	pointY
	pointHidden
	pointOutputs
)

func init() {
	headKinds[question.Landmarks] = headKind{
		newHead:       func(qs question.Questions) head { return &landmarksHead{question: &qs[0]} },
		belief:        continuousBelief,
		readsVariance: true,
	}
}

// landmarksHead regresses each point from the item's one vector, as the papers do. That is enough
// to choose items, but the points that people see come from package landmark.
type landmarksHead struct{ question *question.Question }

func (h *landmarksHead) width([]Example) int { return pointOutputs * len(h.question.Points) }

func (h *landmarksHead) setTargets(y targets, verdict question.Verdict) (answered bool) {
	setMissing(y.answers())
	answer, ok := verdict.Answers.For(h.question.ID)
	if !ok || answer.CantTell {
		return false
	}
	for k := range min(len(h.question.Points), len(answer.Points)) {
		point := answer.Points[k]
		own := y.answers()[k*pointOutputs:]
		own[pointHidden] = indicator(point.Hidden)
		if !point.Hidden {
			own[pointX] = float32(point.X)
			own[pointY] = float32(point.Y)
			answered = true
		}
	}
	return answered
}

func (*landmarksHead) calibrate(func() []leftOutLabel) {}

// appendGuesses gives each point a confidence: the chance that it is
// visible, times the share of its prior spread that is resolved.
func (h *landmarksHead) appendGuesses(guesses []question.Guess, o outputs) []question.Guess {
	if o.task.moments[al.Refused].mean() == 1 {
		return guesses
	}
	points := make([]question.Point, len(h.question.Points))
	confidence := make([]float64, len(points))
	for k := range points {
		first := k * pointOutputs
		if !o.taught(first + pointX) {
			points[k].Hidden = true
			continue
		}
		visible := 1 - min(max(o.value(first+pointHidden), 0), 1)
		// The position of a point thought hidden is kept, for scoring frames where it was in fact visible.
		points[k] = question.Point{X: max(o.value(first+pointX), 0), Y: max(o.value(first+pointY), 0), Hidden: visible < 0.5}
		confidence[k] = visible * max(1-math.Sqrt(float64(o.variance(first+pointX))), 0)
	}
	return append(guesses, question.Guess{
		Answer:          question.Answer{Question: h.question.ID, Points: points},
		PointConfidence: confidence,
	})
}

func (*landmarksHead) nameable(o outputs) float32 { return o.notUnnameable() }

func (*landmarksHead) chanceOf(leftOutLabel) float64 { return 1 }

func (*landmarksHead) valid() bool { return true }

func (h *landmarksHead) clone() head { return h }
