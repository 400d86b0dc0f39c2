// Package predict applies a model to images outside its project. Each item goes down one line:
//
//	catalog.Reader -> describers -> model.Model -> calibration -> Row -> labelfile
//
// A new source of items is a medium of the catalog, and a new view is a describer (encoders.go).
package predict

import (
	"context"

	"labeler/internal/catalog"
	"labeler/internal/fields"
	"labeler/internal/model"
	"labeler/internal/modelfile"
	"labeler/internal/project"
	"labeler/internal/question"
)

// Predictor is a model with the encoders that it needs. It is safe for concurrent use.
type Predictor struct {
	*modelfile.File
	Encoders *Encoders
	// Labels is nil for a saved model.
	Labels FrameLabels
	// leavesStills says that a lot will predict the stills, so that only their points are wanted.
	leavesStills bool
	// FieldTables are the project's tables of fields. A saved model has none, since they may name places.
	FieldTables []fields.Column
}

// Row is what the model makes of one item.
type Row struct {
	Image question.Image
	model.Prediction
	// Label is what people say of a frame of the project's own videos.
	Label FrameLabel
	// frames is the length of its film, if it has one.
	frames int
	// views are those of a still.
	views map[string][]float32
}

// Predict works on the calling goroutine. The item's own faults are a *catalog.FileError.
func (p Predictor) Predict(ctx context.Context, item catalog.Loose) (Row, error) {
	described, err := p.Encoders.describe(ctx, item)
	if err != nil {
		return Row{}, err
	}
	if p.leavesStills && isStill(item.Image) && p.Model.Landmarks() == nil {
		return Row{Image: item.Image, views: described.Views}, nil
	}
	row, err := p.predict(ctx, item.Image, described)
	row.views = described.Views
	return row, err
}

func (p Predictor) predict(ctx context.Context, image question.Image, described model.Item) (Row, error) {
	predictions, err := p.Model.Predict(ctx, p.Encoders.landmarks, []model.Item{described})
	if err != nil {
		return Row{}, err
	}
	return Row{Image: image, Prediction: p.finished(predictions[0])}, nil
}

// finished drops the guesses that others rule out, and calibrates the rest.
func (p Predictor) finished(prediction model.Prediction) model.Prediction {
	prediction.Prediction = p.Questions.Applicable(prediction.Prediction, nil)
	for i, guess := range prediction.Guesses {
		if q := p.Questions.ByID(guess.Question); q != nil {
			prediction.Guesses[i] = project.Calibrated(q, guess, p.Taught[q.ID].Calibration)
		}
	}
	return prediction
}
