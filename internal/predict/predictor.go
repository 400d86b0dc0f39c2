// Package predict applies a model to images outside its project. Each item goes down one line:
//
//	catalog.Reader -> describers -> model.Model -> calibration -> Row -> labelfile
//
// A new source of items is a medium of the catalog, and a new view is a describer (encoders.go).
package predict

import (
	"context"

	"labeler/internal/catalog"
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
}

// Row is what the model makes of one item.
type Row struct {
	Image question.Image
	model.Prediction
	// Label is what people say of a frame of the project's own videos.
	Label question.Verdict
}

// Predict works on the calling goroutine. The item's own faults are a *catalog.FileError.
func (p Predictor) Predict(ctx context.Context, item catalog.Loose) (Row, error) {
	described, err := p.Encoders.describe(ctx, item)
	if err != nil {
		return Row{}, err
	}
	return p.predict(ctx, item.Image, described)
}

func (p Predictor) predict(ctx context.Context, image question.Image, described model.Item) (Row, error) {
	predictions, err := p.Model.Predict(ctx, p.Encoders.landmarks, []model.Item{described})
	if err != nil {
		return Row{}, err
	}
	row := Row{Image: image, Prediction: predictions[0]}
	row.Prediction.Prediction = p.Questions.Applicable(row.Prediction.Prediction, nil)
	for i, guess := range row.Guesses {
		if q := p.Questions.ByID(guess.Question); q != nil {
			row.Guesses[i] = project.Calibrated(q, guess, p.Taught[q.ID].Calibration)
		}
	}
	return row, nil
}
