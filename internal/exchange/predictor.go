package exchange

import (
	"cmp"
	"context"
	"fmt"

	"labeler/internal/catalog"
	"labeler/internal/phrase"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// predictor gives a model's answers.
type predictor struct {
	// Knows reports whether the model can predict an image.
	Knows func(question.ImageID) bool
	// Predict returns a prediction for each image.
	Predict func(ctx context.Context, ids []question.ImageID) ([]question.Prediction, error)
}

// Fit learns from the export's labels, and has that model give its predictions.
func (x *Export) Fit(images *catalog.Catalog) error {
	model, err := project.FitAudited(x.ctx, x.db, x.ledger, images)
	if err != nil {
		return err
	}
	if model.Empty() {
		return question.Invalidf("predictions", "the model has no labels to learn from yet, and has read no names")
	}
	var thresholds project.Thresholds
	if x.Precision != 0 {
		if thresholds, err = model.Thresholds(x.Precision); err != nil {
			return err
		}
	}
	predict := func(ctx context.Context, ids []question.ImageID) ([]question.Prediction, error) {
		predictions := model.Predict(ids)
		for i, id := range ids {
			// A guess that is not accepted must still rule out the questions that depend on it.
			questions := x.ledger.Questions()
			given := x.ledger.Consensus(id).Answers
			predictions[i] = questions.Applicable(predictions[i], given)
			thresholds.Trim(id, &predictions[i])
			if x.Precision != 0 {
				predictions[i] = questions.Grounded(predictions[i], given)
			}
		}
		return predictions, cmp.Or(model.Place(ctx, ids, predictions), images.Unmended())
	}
	x.batches = model.Design.Batches
	return x.usePredictor(predictor{model.Knows, predict})
}

// noteNames says which answers rest on names alone, and if the words of some images are still to come.
func (x *Export) noteNames() {
	if !x.Predictions || !x.images.ReadsWords() {
		return
	}
	for _, q := range x.content.Questions {
		if !q.Traits().HasPoints && !x.answered(q.ID) {
			x.Notes.Addf("The predictions for %s rest on the names alone. Nothing has been measured: they may be mostly wrong.", q.Name)
		}
	}
	if words := x.images.Words(); words.Busy && words.Embedded < words.Images {
		x.Notes.Addf("Words have been read for %d of %d images so far. The predictions will improve once all are.", words.Embedded, words.Images)
	}
}

// answered reports whether the model has an answer to learn a question from.
func (x *Export) answered(q question.QuestionID) bool {
	for _, consensus := range x.ledger.Labelled() {
		if answer, ok := consensus.Answers.For(q); ok && !answer.CantTell && consensus.Purpose != question.Test {
			return true
		}
	}
	return false
}

// checkPredictions refuses options that cannot be met, before anything is embedded or fitted.
func (x *Export) checkPredictions() error {
	switch counts := x.ledger.Counts(); {
	case x.Precision != 0 && !x.Predictions:
		return question.Invalidf("precision", "it chooses among predictions, so ask for those too")
	case x.Predictions && !x.Format.Predictions:
		return question.Invalidf("predictions", "the format %s has no place for them", x.Format.Name)
	case x.Predictions && counts.Labelled == counts.Tests && !x.images.ReadsWords():
		return question.Invalidf("predictions", "the model has no labels to learn from yet")
	case x.Precision != 0:
		return project.CheckPrecision(x.Precision)
	}
	return nil
}

// noteAudits names the batches with too few audits for any class to be accepted.
func (x *Export) noteAudits() {
	if x.Precision == 0 {
		return
	}
	audits := make([]int, x.batches.Len())
	for id, consensus := range x.ledger.Labelled() {
		if consensus.Purpose == question.Audit {
			audits[x.batches.Of(id)]++
		}
	}
	predicted := make([]int, x.batches.Len())
	for _, file := range x.files {
		if x.needsPrediction(file.Image) {
			predicted[x.batches.Of(file.Image)]++
		}
	}
	needed := stats.TrialsNeeded(x.Precision)
	for index := range audits {
		switch {
		case audits[index] >= needed:
			if predicted[index] > 0 {
				x.noteQuestionsAudits(index, needed)
			}
		case len(audits) == 1:
			x.Notes.Addf("No predicted class is kept: a precision of %v takes at least %d audits, and there are %d.", x.Precision, needed, audits[index])
		case predicted[index] > 0:
			x.Notes.Addf("No predicted class is kept for the %s of batch %d: a precision of %v takes at least %d audits of its own, and it has %d.",
				phrase.Count(predicted[index], "unlabelled file"), index+1, x.Precision, needed, audits[index])
		}
	}
}

// noteQuestionsAudits names the questions that too few of a batch's audits answer: conditional ones, and those added later.
func (x *Export) noteQuestionsAudits(batch, needed int) {
	audits := map[question.QuestionID]int{}
	for id, consensus := range x.ledger.Labelled() {
		if consensus.Purpose == question.Audit && x.batches.Of(id) == batch {
			for _, answer := range consensus.Answers {
				audits[answer.Question]++
			}
		}
	}
	where := pick(x.batches.Len() > 1, fmt.Sprintf(" in batch %d", batch+1), "")
	for _, q := range x.content.Questions {
		if q.Traits().HasClasses && audits[q.ID] < needed {
			x.Notes.Addf("No prediction for %s is kept%s: a precision of %v takes at least %d audits that answer it, and there are %d.",
				q.Name, where, x.Precision, needed, audits[q.ID])
		}
	}
}

// usePredictor sets the model of an export with predictions. It lists the files again, since making the model may have read more.
func (x *Export) usePredictor(model predictor) error {
	x.predictor = model
	if err := x.listFiles(); err != nil {
		return err
	}
	var unknown []string
	for _, file := range x.files {
		if x.needsPrediction(file.Image) && !model.Knows(file.Image) {
			unknown = append(unknown, file.Path)
		}
	}
	x.note("Without a prediction, for want of features", unknown)
	return nil
}

func (x *Export) needsPrediction(id question.ImageID) bool {
	image, _ := x.images.Image(id)
	return !image.Missing && x.ledger.Questions().Wanting(x.content.Questions, x.ledger.Consensus(id).Verdict)
}

// predict asks the model about the images that people have not fully answered.
func (x *Export) predict(files []question.File) (map[question.ImageID]question.Prediction, error) {
	if err := x.ctx.Err(); err != nil || !x.Predictions {
		return nil, err
	}
	var ids []question.ImageID
	for _, file := range files {
		if x.needsPrediction(file.Image) {
			ids = append(ids, file.Image)
		}
	}
	predictions, err := x.predictor.Predict(x.ctx, ids)
	byImage := make(map[question.ImageID]question.Prediction, len(ids))
	for i, prediction := range predictions {
		byImage[ids[i]] = prediction
	}
	return byImage, err
}

func (x *Export) wants(guess question.Guess) bool {
	return x.content.Questions.ByID(guess.Question) != nil
}
