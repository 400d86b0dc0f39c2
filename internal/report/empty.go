package report

import (
	"slices"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// emptyThresholds start at 0, which discards every image that is predicted empty.
var emptyThresholds = []float64{0, 0.7, 0.8, 0.9, 0.95, 0.99}

// EmptyLoss is what it costs to discard the images that the model calls empty.
type EmptyLoss struct {
	Class   question.ClassID `json:"class"`
	Animals int              `json:"animals" doc:"How many audits of the other classes it is measured on."`
	Steps   []EmptyStep      `json:"steps"`
}

// EmptyStep is the outcome of discarding from one confidence upwards.
type EmptyStep struct {
	Confidence float64    `json:"confidence"`
	Discarded  float64    `json:"discarded" doc:"The share of the unlabelled images that would go."`
	Lost       stats.Band `json:"lost" doc:"The share of the images of other classes that would go with them."`
}

// emptyLossOf is nil for a question with no empty class, or with too few audits of the others.
func emptyLossOf(q *question.Question, latest db.Checkpoint, audits []truth, calibrations []stats.Calibration) *EmptyLoss {
	classes := q.LiveClasses()
	at := slices.IndexFunc(classes, func(class question.Class) bool { return question.MeansEmpty(class.Name) })
	if at < 0 || !q.Traits().OneClass {
		return nil
	}
	loss := &EmptyLoss{Class: classes[at].ID}
	for _, threshold := range emptyThresholds {
		var animals []stats.Sample
		for _, audit := range audits {
			if guess, ok := guessFor(q, latest, audit.id); ok && audit.answer.Class != loss.Class {
				lost := guess.Class == loss.Class && guess.Confidence != neverAccepted && calibrations[audit.batch].Confidence(guess.Confidence) >= threshold
				animals = append(animals, stats.Sample{Misses: missIf(lost), Weight: audit.weight, Event: audit.event})
			}
		}
		if len(animals) < minMeasured {
			return nil
		}
		loss.Animals = len(animals)
		loss.Steps = append(loss.Steps, EmptyStep{Confidence: threshold, Lost: stats.ErrorRate.SampleBand(animals)})
	}
	return loss
}

// withDiscards returns a copy that says how many images each step would discard.
func (l EmptyLoss) withDiscards(batches []BatchResult, evidence []stats.Evidence[question.ClassID]) *EmptyLoss {
	l.Steps = slices.Clone(l.Steps)
	for index, batch := range evidence {
		share := unlabelledShare(batches, func(b BatchResult) bool { return b.Number == index+1 })
		for _, guess := range batch.Rest {
			for i := range l.Steps {
				if guess.Class == l.Class && guess.Confidence >= l.Steps[i].Confidence {
					l.Steps[i].Discarded += share / float64(len(batch.Rest))
				}
			}
		}
	}
	return &l
}
