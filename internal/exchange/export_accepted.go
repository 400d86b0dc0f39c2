package exchange

import (
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

// holdsAccepted is false with a precision, which promises something of every class that is the model's.
func (x *Export) holdsAccepted() bool { return x.Format.Predictions && x.Precision == 0 }

// accepted returns an image's accepted guesses, as far as the export holds them. They stay marked as the model's.
func (x *Export) accepted(id question.ImageID) (prediction question.Prediction) {
	if !x.holdsAccepted() {
		return prediction
	}
	verdict := x.ledger.Marks(id).Accepted
	prediction.Unnameable = verdict.Unnameable
	for _, answer := range verdict.Answers {
		if q := x.content.Questions.ByID(answer.Question); q != nil {
			prediction.Guesses = append(prediction.Guesses, q.Guess(answer))
		}
	}
	return prediction
}

func (x *Export) hasAccepted(id question.ImageID) bool {
	prediction := x.accepted(id)
	return prediction.Unnameable || len(prediction.Guesses) > 0
}

// withAccepted puts the guesses that were accepted in the place of those that the model makes now.
func (x *Export) withAccepted(id question.ImageID, now question.Prediction) question.Prediction {
	if !x.hasAccepted(id) {
		return now
	}
	prediction := x.accepted(id)
	prediction.Guesses = append(prediction.Guesses, slices.DeleteFunc(slices.Clone(now.Guesses), func(guess question.Guess) bool {
		_, accepted := prediction.For(guess.Question)
		return accepted
	})...)
	return prediction
}

// acceptedColumn tells the guesses that someone accepted from the others.
func (x *Export) acceptedColumn() []labelfile.ExtraColumn {
	if !x.holdsAccepted() || x.ledger.Counts().Accepted == 0 {
		return nil
	}
	return []labelfile.ExtraColumn{{Name: "accepted", Value: func(e *labelfile.Entry) labelfile.Cell { return labelfile.Flag(x.hasAccepted(e.Image.ID)) }}}
}

func (x *Export) noteAccepted() {
	if images := x.ledger.Counts().Accepted; images > 0 && !x.Format.Predictions {
		x.Notes.Addf("The accepted guesses for %s are left out, since %s cannot tell them from people's answers.", phrase.Count(images, "image"), x.Format.Name)
	} else if images > 0 && x.Precision != 0 {
		x.Notes.Addf("Guesses were accepted for %s. The precision holds for those too, so they are predicted anew.", phrase.Count(images, "image"))
	}
}
