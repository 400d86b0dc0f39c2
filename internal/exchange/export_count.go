package exchange

import (
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/question"
)

// Files counts the files that the export will speak of, before the model has been asked. A format of one kind
// of question leaves out an image without such an answer, so with predictions the count may be only the most.
func (x *Export) Files() (files int, exact bool) {
	exact = true
	for _, file := range x.files {
		labels := x.labelsOf(file.Image, x.ledger.Consensus(file.Image))
		switch {
		case slices.ContainsFunc(labels, x.writes), len(x.accepted(file.Image).Guesses) > 0, (x.Predictions || x.hasAccepted(file.Image)) && x.Format.Holds == "":
			files++
		case x.Predictions && x.needsPrediction(file.Image) && !x.coversAll(labels[0]):
			files++
			exact = false
		}
	}
	return files, exact
}

// writes reports whether a label says anything that the format has a place for.
func (x *Export) writes(label question.Label) bool {
	if label.Unnameable {
		return x.Format.Holds == ""
	}
	return slices.ContainsFunc(x.content.Questions, func(q question.Question) bool {
		answer, answered := label.Answers.For(q.ID)
		empty := answer.CantTell || x.Format.OneQuestion && labelfile.LeavesCellsEmpty(answer)
		return answered && (x.Format.Holds == "" || !empty)
	})
}

func (x *Export) coversAll(label question.Label) bool {
	return !slices.ContainsFunc(x.content.Questions, func(q question.Question) bool { return !label.Covers(q.ID) })
}
