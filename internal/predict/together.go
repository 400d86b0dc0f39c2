package predict

import (
	"context"
	"slices"

	"labeler/internal/model"
	"labeler/internal/question"
)

// lotSize is how many rows are predicted together. It bounds the features that are held.
const lotSize = 4096

// lot gathers rows, and passes them on once it has predicted their items again, together.
type lot struct {
	predictor Predictor
	visit     func(Row) error
	rows      []Row
}

func (l *lot) add(ctx context.Context, row Row) error {
	l.rows = append(l.rows, row)
	if len(l.rows) < lotSize {
		return nil
	}
	return l.flush(ctx)
}

// flush leaves alone the points of each row, and the rows of videos.
func (l *lot) flush(ctx context.Context) error {
	var items []model.Item
	var stills []*Row
	for i, row := range l.rows {
		if row.Image.Kind == question.Whole || row.Image.Kind == question.Page {
			items = append(items, model.Item{Views: row.views})
			stills = append(stills, &l.rows[i])
		}
	}
	predictions, err := l.predictor.Model.Together().Predict(ctx, nil, items)
	if err != nil {
		return err
	}
	for i, row := range stills {
		points := slices.DeleteFunc(row.Guesses, func(g question.Guess) bool { return len(g.Points) == 0 })
		predictions[i].Guesses = append(predictions[i].Guesses, points...)
		row.Prediction = l.predictor.finished(predictions[i])
	}
	for _, row := range l.rows {
		if err := l.visit(row); err != nil {
			return err
		}
	}
	l.rows = nil
	return nil
}
