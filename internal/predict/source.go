package predict

import (
	"cmp"
	"context"
	"slices"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/encoder"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/modelfile"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// minMeasured is the fewest images from which an error is given.
const minMeasured = 10

// Source is a project's model, with the labels that it was fitted on and the project's images.
type Source struct {
	Model  *project.AuditedModel
	Ledger *ledger.Ledger
	People map[question.PersonID]string
	Images *catalog.Catalog
}

// File returns all that prediction needs. Measure adds what a user is told of it.
func (s Source) File(ctx context.Context) (*modelfile.File, error) {
	portable, err := s.Model.Portable(ctx)
	if err != nil {
		return nil, err
	}
	file := &modelfile.File{Model: portable, About: modelfile.About{
		SavedAt:     time.Now().UTC().Truncate(time.Second),
		Images:      s.Model.Images(),
		ClipSeconds: s.Images.ClipSeconds(),
		Boxes:       s.Images.Boxes().On,
		Fields:      s.Images.Fields().Settings(),
		Questions:   portable.Questions().Clone(),
		Taught:      map[question.QuestionID]modelfile.Taught{},
	}}
	for i := range file.Questions {
		q := &file.Questions[i]
		// They may name people and places, and no prediction depends on them.
		q.Instructions = ""
		file.Taught[q.ID] = s.taught(q)
	}
	if file.Scales, err = s.Images.Scales(ctx); err != nil {
		return nil, err
	}
	file.Encoders, err = s.encoders(portable)
	return file, cmp.Or(err, s.Images.Unmended())
}

func (s Source) taught(q *question.Question) modelfile.Taught {
	taught := modelfile.Taught{ByClass: map[string]int{}}
	for _, verdict := range s.Model.Taught() {
		if verdict.Covers(q.ID) {
			taught.Labels++
		}
		answer, _ := verdict.Answers.For(q.ID)
		for _, class := range answer.Classes() {
			taught.ByClass[q.ClassName(class)]++
		}
	}
	if !q.Traits().HasPoints {
		taught.Calibration, taught.Evidence = s.Model.Overall(q.ID)
	}
	return taught
}

func (s Source) encoders(portable *model.Model) (encoders []modelfile.Encoder, _ error) {
	add := func(use modelfile.Use, id, precision string) {
		encoders = append(encoders, modelfile.Encoder{Use: use, ID: id, Name: encoder.NameOf(id), Precision: precision})
	}
	if origin, known := s.Images.Origin(); known {
		add(modelfile.ForFeatures, origin.Model, origin.Precision)
	}
	if slices.ContainsFunc(portable.Views(), func(view model.Shape) bool { return view.Name == encoder.WordsView }) {
		id, err := encoder.SigLIPID(s.Images.WordsModel())
		if err != nil {
			return nil, err
		}
		add(modelfile.ForWords, id, catalog.Int8)
	}
	if !portable.Landmarks().Empty() {
		id, err := encoder.ID(s.Images.EncoderName())
		if err != nil {
			return nil, err
		}
		add(modelfile.ForLandmarks, id, catalog.Int8)
	}
	return encoders, nil
}

// Measure adds each question's error to the source's file: on the test set if there is one, or else on the audits.
func (s Source) Measure(ctx context.Context, file *modelfile.File) error {
	for _, purpose := range []question.Purpose{question.Test, question.Audit} {
		ids := s.keptFor(purpose)
		predictions, err := s.unseen(ctx, ids, purpose, file)
		if err != nil {
			return err
		}
		for i := range file.Questions {
			q := &file.Questions[i]
			if taught := file.Taught[q.ID]; taught.Error == nil {
				taught.Error = s.errorOn(q, purpose, ids, predictions)
				file.Taught[q.ID] = taught
			}
		}
	}
	return nil
}

// keptFor lists the images of a test set, or the audits that were drawn at random from the whole of a batch.
func (s Source) keptFor(purpose question.Purpose) (ids []question.ImageID) {
	for id, consensus := range s.Ledger.Labelled() {
		if consensus.Purpose == purpose && s.Model.Knows(id) && (purpose == question.Test || s.Model.Design.Uniform(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// unseen predicts images without their own labels, for the questions that have no error yet.
func (s Source) unseen(ctx context.Context, ids []question.ImageID, purpose question.Purpose, file *modelfile.File) ([]question.Prediction, error) {
	if len(ids) < minMeasured {
		return nil, nil
	}
	if purpose == question.Test {
		predictions := s.Model.Predict(ids)
		return predictions, s.Model.Place(ctx, ids, predictions)
	}
	predictions := make([]question.Prediction, len(ids))
	wantsPoints := false
	for _, q := range file.Questions {
		if file.Taught[q.ID].Error != nil {
			continue
		}
		wantsPoints = wantsPoints || q.Traits().HasPoints
		audits := s.Model.Audits(q.ID)
		for i, id := range ids {
			if guess, guessed := audits[id].For(q.ID); guessed {
				predictions[i].Guesses = append(predictions[i].Guesses, guess)
			}
		}
	}
	if !wantsPoints {
		return predictions, nil
	}
	return predictions, s.Model.PlaceUnseen(ctx, ids, predictions)
}

// errorOn returns nil for too few images.
func (s Source) errorOn(q *question.Question, purpose question.Purpose, ids []question.ImageID, predictions []question.Prediction) *modelfile.Error {
	var images []stats.Misses
	for i, prediction := range predictions {
		truth, answered := s.Ledger.Consensus(ids[i]).Answers.For(q.ID)
		guess, guessed := prediction.For(q.ID)
		if !answered || !guessed {
			continue
		}
		if misses := q.Misses(nil, guess.Answer, truth); len(misses) > 0 {
			images = append(images, misses)
		}
	}
	if len(images) < minMeasured {
		return nil
	}
	metric := stats.Metric(q.Traits().Metric)
	return &modelfile.Error{Metric: metric, Band: metric.Band(images), Source: purpose, Images: len(images)}
}

// EncoderOptions leads to the project's own encoders.
func (s Source) EncoderOptions() EncoderOptions {
	return EncoderOptions{Model: s.Images.EncoderName(), WordsModel: s.Images.WordsModel()}
}
