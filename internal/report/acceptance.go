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
	Audits    int     `json:"audits" doc:"Those of the batch with the most unlabelled images."`
	Needed    int     `json:"needed" doc:"The fewest audits of a batch, all right, that can back the precision."`
}

// trials returns, by batch, the checkpoint's guesses for the audits, and the calibration that they give.
// A class guessed for an image that has none is wrong, but says nothing of the confidence among classes.
func (p population) trials(q *question.Question, latest db.Checkpoint, labelled []labelledImage) ([][]stats.Trial[question.ClassID], []stats.Calibration) {
	all := make([][]stats.Trial[question.ClassID], len(p.batches))
	withClass := make([][]stats.Trial[question.ClassID], len(p.batches))
	for i := range labelled {
		image := &labelled[i]
		if !p.samples(image, question.Audit) || !image.Covers(q.ID) {
			continue
		}
		guess, ok := guessFor(q, latest, image.id)
		if !ok || guess.Confidence == neverAccepted {
			continue
		}
		answer, answered := told(image.Verdict, q.ID)
		trial := stats.Trial[question.ClassID]{Right: answered && q.Right(guess.Answer, answer)}
		trial.Class = guess.Class
		trial.Confidence = guess.Confidence
		batch := p.design.Batches.Of(image.id)
		all[batch] = append(all[batch], trial)
		if answered {
			withClass[batch] = append(withClass[batch], trial)
		}
	}
	calibrations := make([]stats.Calibration, len(p.batches))
	for batch, trials := range withClass {
		calibrations[batch] = stats.CalibrateConfidence(trials)
	}
	return all, calibrations
}

// evidence returns, by batch, the calibrated trials and unlabelled guesses.
func (m measurement) evidence(q question.QuestionID, rests []project.Rest) []stats.Evidence[question.ClassID] {
	evidence := make([]stats.Evidence[question.ClassID], len(m.trials))
	for batch, trials := range m.trials {
		evidence[batch].Trials = trials
		if batch < len(rests) {
			evidence[batch].Rest = rests[batch].Guesses(q)
		}
		evidence[batch] = evidence[batch].Calibrated(m.calibrations[batch])
	}
	return evidence
}

// addAcceptance says what can be accepted in all, of each class, and in each batch, which has thresholds of its own.
func (d *Detail) addAcceptance(m measurement, evidence []stats.Evidence[question.ClassID], precision float64) {
	d.Acceptance = &Acceptance{Precision: precision, Needed: stats.TrialsNeeded(precision)}
	d.Batches = slices.Clone(d.Batches)
	guessed := map[question.ClassID]float64{}
	accepted := map[question.ClassID]float64{}
	largest := stats.Thresholds[question.ClassID]{Shared: math.Inf(1)}
	var all, allAccepted float64
	most := -1
	for index, batch := range evidence {
		thresholds := batch.Thresholds(precision)
		unlabelled := m.batches[index].Unlabelled
		if unlabelled > most {
			most = unlabelled
			largest = thresholds
			d.Acceptance.Audits = len(batch.Trials)
		}
		var passed float64
		for _, guess := range batch.Rest {
			weight := float64(unlabelled) / float64(len(batch.Rest))
			guessed[guess.Class] += weight
			if guess.Confidence >= thresholds.For(guess.Class) {
				accepted[guess.Class] += weight
				passed++
			}
		}
		share := passed / float64(max(1, len(batch.Rest)))
		all += float64(unlabelled)
		allAccepted += share * float64(unlabelled)
		if index < len(d.Batches) {
			d.Batches[index].Accepted = &share
		}
	}
	d.Acceptance.Share = allAccepted / max(1, all)
	d.Classes = slices.Clone(d.Classes)
	for i := range d.Classes {
		class := &d.Classes[i]
		_, class.OwnThreshold = largest.Own[class.ID]
		if guessed[class.ID] > 0 {
			class.Accepted = new(accepted[class.ID] / guessed[class.ID])
		}
		if threshold := largest.For(class.ID); !math.IsInf(threshold, 1) {
			class.Threshold = &threshold
		}
	}
}
