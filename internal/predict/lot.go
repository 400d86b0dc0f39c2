package predict

import (
	"context"
	"slices"

	"labeler/internal/model"
	"labeler/internal/question"
)

const (
	// lotTogether is how many rows inform one another. It bounds the features that are held.
	lotTogether = 4096
	// lotApart is how many rows of a long job are predicted at once, which is many times quicker than one by one.
	lotApart = 1024
)

// lot gathers rows, and passes them on once it has predicted their stills, all at once.
type lot struct {
	predictor Predictor
	model     *model.Model
	size      int
	visit     func(Row) error
	rows      []Row
}

func isStill(image question.Image) bool {
	return image.Kind == question.Whole || image.Kind == question.Page
}

func (l *lot) add(ctx context.Context, row Row) error {
	l.rows = append(l.rows, row)
	if len(l.rows) < l.size {
		return nil
	}
	return l.flush(ctx)
}

// flush leaves alone the points of each row, and the rows of videos.
func (l *lot) flush(ctx context.Context) error {
	var items []model.Item
	var stills []*Row
	for i, row := range l.rows {
		if isStill(row.Image) {
			items = append(items, model.Item{Views: row.views})
			stills = append(stills, &l.rows[i])
		}
	}
	predictions, err := l.model.Predict(ctx, nil, items)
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
