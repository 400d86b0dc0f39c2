package landmark

import (
	"context"
	"errors"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Model places the points of every landmark question that has a label. It is plain data that never
// changes, and is safe for concurrent use. A nil Model places nothing.
type Model struct {
	predictors []*predictor
}

// Empty reports whether the model places nothing, and so needs no encoder.
func (m *Model) Empty() bool { return m == nil || len(m.predictors) == 0 }

// Predict returns a guess for each of the model's questions. The encoder must be the one that it was fitted with.
func (m *Model) Predict(ctx context.Context, enc *encoder.Model, picture *imagefile.Picture) ([]question.Guess, error) {
	if m.Empty() {
		return nil, nil
	}
	f, err := describe(ctx, enc, picture)
	if err != nil {
		return nil, err
	}
	var guesses []question.Guess
	for _, p := range m.predictors {
		if p.weights.Cols != f.featureCount() {
			return nil, errors.New("the landmarks were learnt with another encoder")
		}
		guesses = append(guesses, p.place(f))
	}
	return guesses, nil
}
