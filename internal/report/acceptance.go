package report

import (
	"math"
	"slices"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// Acceptance is how much of the unlabelled rest can be taken on the model's word.
type Acceptance struct {
	Precision float64 `json:"precision"`
	Share     float64 `json:"share" doc:"The estimated share of the remaining images, those predicted unnameable aside, whose predictions can be accepted."`
	Audits    int     `json:"audits"`
	Needed    int     `json:"needed" doc:"The fewest audits, all right, that can back the precision."`
}

// trialsOf returns the checkpoint's guesses for the audits. A class guessed for an unnameable image is wrong.
func trialsOf(q *question.Question, latest db.Checkpoint, labelled []labelledImage) (trials []stats.Trial[question.ClassID]) {
	for i := range labelled {
		image := &labelled[i]
		if image.Purpose != question.Audit {
			continue
		}
		answer, answered := told(image.Verdict, q.ID)
		if guess, ok := guessFor(q, latest, image.id); ok && guess.Confidence != neverAccepted && (answered || image.Unnameable) {
			class := stats.Guess[question.ClassID]{Class: guess.Class, Confidence: guess.Confidence}
			right := answered && q.Right(guess.Answer, answer)
			trials = append(trials, stats.Trial[question.ClassID]{Guess: class, Right: right})
		}
	}
	return trials
}

// accept returns what can be accepted in all, and the classes with what can be accepted of each.
func (m measurement) accept(q question.QuestionID, rest project.Rest, precision float64) (*Acceptance, []ClassResult) {
	guesses := rest.Guesses(q)
	thresholds := stats.Accept(m.audits, guesses, precision)
	acceptance := &Acceptance{Precision: precision, Audits: len(m.audits), Needed: stats.TrialsNeeded(precision)}
	guessed, accepted := map[question.ClassID]float64{}, map[question.ClassID]float64{}
	for _, guess := range guesses {
		guessed[guess.Class]++
		if guess.Confidence >= thresholds.For(guess.Class) {
			accepted[guess.Class]++
			acceptance.Share++
		}
	}
	acceptance.Share /= float64(max(1, len(guesses)))
	classes := slices.Clone(m.Classes)
	for i := range classes {
		class := &classes[i]
		_, class.OwnThreshold = thresholds.Own[class.ID]
		if guessed[class.ID] > 0 {
			class.Accepted = new(accepted[class.ID] / guessed[class.ID])
		}
		if threshold := thresholds.For(class.ID); !math.IsInf(threshold, 1) {
			class.Threshold = &threshold
		}
	}
	return acceptance, classes
}
