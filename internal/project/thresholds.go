package project

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// The precisions that can be promised.
const (
	minPrecision = 0.5
	maxPrecision = 0.999
)

// The batches share a sample of restSample unlabelled images. Each has at least minRestSample, found among restProbes.
const (
	restSample    = 1000
	minRestSample = 250
	restProbes    = 20_000
)

// CheckPrecision reports why accepted predictions cannot be promised a precision.
func CheckPrecision(precision float64) error {
	if within := precision >= minPrecision && precision <= maxPrecision; !within {
		return question.Invalidf("precision", "it must lie between %v and %v; 0.95 means 95%% right", minPrecision, maxPrecision)
	}
	return nil
}

// Thresholds say from which confidence a guess can be accepted unseen. Each batch has its own,
// from its own audits, so that one batch never vouches for another. The zero value accepts all.
type Thresholds struct {
	batches sampling.Batches
	// audits counts those of each batch, for the question that has most.
	audits     []int
	byQuestion map[question.QuestionID][]stats.Thresholds[question.ClassID]
}

// Accepts reports whether a guess reaches its threshold. Sliders and landmarks have none, and always do.
func (t Thresholds) Accepts(id question.ImageID, guess question.Guess) bool {
	byBatch, limited := t.byQuestion[guess.Question]
	return !limited || id <= t.batches.Seen && guess.Confidence >= byBatch[t.batches.Of(id)].For(guess.Class)
}

// Trim takes out of an image's prediction what cannot be accepted. "Unnameable" needs a batch that has been checked.
func (t Thresholds) Trim(id question.ImageID, prediction *question.Prediction) {
	if t.byQuestion == nil {
		return
	}
	prediction.Guesses = slices.DeleteFunc(prediction.Guesses, func(guess question.Guess) bool { return !t.Accepts(id, guess) })
	if index := t.batches.Of(id); prediction.Unnameable && index > 0 && t.audits[index] < queue.MinAudits {
		*prediction = question.Prediction{}
	}
}

// Thresholds finds the thresholds at which the accepted classes reach a precision.
func (a *AuditedModel) Thresholds(precision float64) (Thresholds, error) {
	if err := CheckPrecision(precision); err != nil {
		return Thresholds{}, err
	}
	thresholds := Thresholds{batches: a.Design.Batches, byQuestion: map[question.QuestionID][]stats.Thresholds[question.ClassID]{}}
	thresholds.audits = make([]int, a.Design.Batches.Len())
	rests := a.sampleRest()
	for _, q := range a.ledger.Questions() {
		for index, audits := range a.uniformAudits(q.ID) {
			thresholds.audits[index] = max(thresholds.audits[index], len(audits))
			if !q.Traits().HasClasses {
				continue
			}
			evidence := stats.Evidence[question.ClassID]{Trials: a.trials(&q, audits, false), Rest: rests[index].Guesses(q.ID)}
			evidence = evidence.Calibrated(a.calibrations.ByQuestion[q.ID][index])
			thresholds.byQuestion[q.ID] = append(thresholds.byQuestion[q.ID], evidence.Thresholds(precision))
		}
	}
	return thresholds, nil
}

func (a *AuditedModel) sampleRest() []Rest {
	return a.SampleRest(a.Design.Batches, func(id question.ImageID) bool {
		image, _ := a.images.Image(id)
		return image.Missing || a.ledger.Consensus(id).Complete(a.ledger.Questions())
	})
}

// Rest is the uncalibrated predictions for a uniform sample of a batch's images that people have yet to answer.
type Rest []question.Prediction

// SampleRest predicts, for each batch, a sample of the images that are not done.
func (m *Model) SampleRest(batches sampling.Batches, done func(question.ImageID) bool) []Rest {
	rests := make([]Rest, batches.Len())
	for index := range rests {
		var ids []question.ImageID
		for _, offset := range al.Sample(batches.Size(index), restProbes, 0) {
			if id := batches.At(index).First + question.ImageID(offset); m.Knows(id) && !done(id) {
				ids = append(ids, id)
			}
		}
		kept := al.Sample(len(ids), max(restSample/len(rests), minRestSample), 0)
		sample := make([]question.ImageID, len(kept))
		for i, position := range kept {
			sample[i] = ids[position]
		}
		rests[index] = m.Predict(sample)
	}
	return rests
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
