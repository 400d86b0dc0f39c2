package progress

import (
	"math"
	"slices"

	"labeler/internal/db"
	"labeler/internal/estimate"
	"labeler/internal/schema"
)

// Acceptance is how much of the unlabelled rest can be taken on the model's word.
type Acceptance struct {
	Precision float64 `json:"precision"`
	Share     float64 `json:"share" doc:"The estimated share of the remaining images whose predictions can be accepted."`
	Audits    int     `json:"audits"`
	Needed    int     `json:"needed" doc:"The fewest audits, all right, that can back the precision."`
}

// trialsOf returns the checkpoint's guesses for the audited images, and for all
// that are no test images: a uniform sample of the folder, which stands for the rest.
func trialsOf(q *schema.Question, latest db.Checkpoint, labelled []labelledImage) (audits, remaining []estimate.Trial[schema.ClassID]) {
	kept := map[schema.ImageID]*labelledImage{}
	for i := range labelled {
		if image := &labelled[i]; image.Purpose != schema.Training {
			kept[image.id] = image
		}
	}
	for i, id := range latest.Images {
		guess, image := guessAt(latest, i), kept[schema.ImageID(id)]
		if image != nil && image.Purpose == schema.Test {
			continue
		}
		trial := estimate.Trial[schema.ClassID]{Class: guess.class(q), Confidence: guess.confidence()}
		remaining = append(remaining, trial)
		if image == nil || trial.Confidence == neverAccepted {
			continue
		}
		if answer, ok := told(image.Verdict, q.ID); ok || image.Unnameable {
			trial.Right = answer.Class == trial.Class
			audits = append(audits, trial)
		}
	}
	return audits, remaining
}

// accept returns what can be accepted in all, and the classes with what can be accepted of each.
func (m measurement) accept(precision float64) (*Acceptance, []ClassResult) {
	thresholds := estimate.Accept(m.audits, precision)
	acceptance := &Acceptance{Precision: precision, Audits: len(m.audits), Needed: estimate.TrialsNeeded(precision)}
	predicted, accepted := map[schema.ClassID]float64{}, map[schema.ClassID]float64{}
	for _, trial := range m.remaining {
		if trial.Confidence != neverAccepted {
			predicted[trial.Class]++
		}
		if trial.Confidence >= thresholds.For(trial.Class) {
			accepted[trial.Class]++
			acceptance.Share++
		}
	}
	acceptance.Share /= float64(max(1, len(m.remaining)))
	classes := slices.Clone(m.Classes)
	for i := range classes {
		class := &classes[i]
		_, class.OwnThreshold = thresholds.Own[class.ID]
		if predicted[class.ID] > 0 {
			class.Accepted = new(accepted[class.ID] / predicted[class.ID])
		}
		if threshold := thresholds.For(class.ID); !math.IsInf(threshold, 1) {
			class.Threshold = &threshold
		}
	}
	return acceptance, classes
}
