// Package model is package al in the terms of package question: it turns verdicts into
// targets and posteriors into predictions. It knows no database and no files.
//
//	Pool      the items that are learnt from and chosen among, by their feature views
//	Online    learns one label at a time, and chooses what to ask next
//	Model     predicts for any item. It is plain data that never changes, and can be saved
//	Snapshot  a Model with the pool and the examples that it came from
//
// Views become blocks (block.go), blocks become a task's features (recipe.go), and the task's
// Gaussian process gives outputs that a head (head.go, and a file a kind) turns into guesses.
package model

import (
	"cmp"
	"context"
	"slices"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/landmark"
	"labeler/internal/question"
)

// Model predicts for any item, in or outside the pool that it was fitted on. It is safe for concurrent use.
type Model struct {
	questions question.Questions
	// views and blocks are those that the tasks read. Each block follows its input.
	views  []Shape
	blocks []*block
	// tasks are those that have a label or names.
	tasks     []*task
	landmarks *landmark.Model
	// familiar may be nil, and then no item is unfamiliar.
	familiar *familiarity
	// together lets the items of one call of Predict inform one another.
	together bool
}

// Shape names a view, and gives its length.
type Shape struct {
	Name  string `json:"name"`
	Width int    `json:"width"`
}

// Item is what a Model must know of something to predict for it.
type Item struct {
	// Views holds the item's features, by the name of the view.
	Views map[string][]float32
	// Picture is needed for landmarks alone. Without it, none are placed.
	Picture *imagefile.Picture
}

// Prediction is what a Model makes of an item.
type Prediction struct {
	question.Prediction
	// Unfamiliar says that the item is unlike all of the pool, so that the guesses are not to be trusted.
	Unfamiliar bool
}

// Questions returns the questions that the model was fitted for, which must not be changed.
func (m *Model) Questions() question.Questions { return m.questions }

// Views lists the views that the model reads.
func (m *Model) Views() []Shape { return m.views }

// RequiredViews lists those that an Item must have.
func (m *Model) RequiredViews() []Shape {
	return slices.DeleteFunc(slices.Clone(m.views), func(view Shape) bool { return isOptional(view.Name) })
}

// Empty reports whether it has neither labels nor names to predict from.
func (m *Model) Empty() bool { return len(m.tasks) == 0 }

// Landmarks returns the part of the model that places points, or nil.
func (m *Model) Landmarks() *landmark.Model { return m.landmarks }

// WithLandmarks returns a copy that places points by the given predictor.
func (m *Model) WithLandmarks(landmarks *landmark.Model) *Model {
	c := *m
	c.landmarks = landmarks
	return &c
}

// Together returns a copy for which look-alikes among the items of one call of Predict inform one another,
// as the pool's do. It errs less on a new folder, but an item's prediction then depends on its company.
func (m *Model) Together() *Model {
	c := *m
	c.together = true
	return &c
}

// Predict returns a prediction for each item. The encoder serves landmarks, and may be nil if no item has a picture.
func (m *Model) Predict(ctx context.Context, enc *encoder.Model, items []Item) ([]Prediction, error) {
	described, err := m.describe(items)
	if err != nil {
		return nil, err
	}
	guessed := m.predict(described, len(items))
	unfamiliar := m.familiar.unfamiliar(described, len(items))
	predictions := make([]Prediction, len(items))
	for i, item := range items {
		predictions[i] = Prediction{WithoutPoints(guessed[i]), unfamiliar[i]}
		if item.Picture == nil {
			continue
		}
		placed, err := m.landmarks.Predict(ctx, enc, item.Picture)
		if err != nil {
			return nil, err
		}
		predictions[i].Guesses = sortedGuesses(append(predictions[i].Guesses, placed...))
	}
	return predictions, nil
}

// WithoutPoints drops the points that were regressed from one vector an item, which are too coarse to show.
func WithoutPoints(p question.Prediction) question.Prediction {
	p.Guesses = slices.DeleteFunc(p.Guesses, func(g question.Guess) bool { return len(g.Points) > 0 })
	return p
}

// describe checks that the items have the model's views.
func (m *Model) describe(items []Item) (batch, error) {
	views := map[string]al.Matrix{}
	for _, shape := range m.views {
		x := al.NewMatrix(len(items), shape.Width)
		for i, item := range items {
			values := item.Views[shape.Name]
			if len(values) != shape.Width && (values != nil || !isOptional(shape.Name)) {
				return nil, question.Invalidf("features", "the model needs %d features in the view %q, and was given %d", shape.Width, shape.Name, len(values))
			}
			copy(x.Row(i), values)
		}
		views[shape.Name] = x
	}
	var described batch
	described = newBatch(func(id blockID) al.Matrix {
		input := views[id.View]
		if from, ok := id.input(); ok {
			input = described.block(from)
		}
		b := m.block(id)
		if m.together && b.Graph != nil {
			return b.Graph.SmoothTogether(input)
		}
		return b.apply(input)
	})
	return described, nil
}

// block returns nil for a block that the model does not read.
func (m *Model) block(id blockID) *block {
	for _, b := range m.blocks {
		if b.ID == id {
			return b
		}
	}
	return nil
}

func (m *Model) predict(items batch, count int) []question.Prediction {
	posteriors := make([]al.Posterior, len(m.tasks))
	for k, t := range m.tasks {
		posteriors[k] = t.posterior(items)
	}
	predictions := make([]question.Prediction, count)
	al.Parallel(count, 256, func(lo, hi int) {
		all := make([]outputs, len(m.tasks))
		for i := lo; i < hi; i++ {
			for k, t := range m.tasks {
				all[k] = outputs{t, &posteriors[k], i}
			}
			predictions[i] = join(all...)
		}
	})
	return predictions
}

// join makes one prediction of the tasks' outputs at an item. Each has a say on whether
// it is unnameable in proportion to its labels, so that a new question does not dilute it.
func join(all ...outputs) question.Prediction {
	var p question.Prediction
	var labels float64
	for _, o := range all {
		before := len(p.Guesses)
		p.Guesses = o.task.head.appendGuesses(p.Guesses, o)
		for i := before; i < len(p.Guesses); i++ {
			p.Guesses[i].FromNames = o.task.unanswered()
		}
		p.UnnameableChance += float64(o.labels()) * o.unnameableChance()
		labels += float64(o.labels())
	}
	p.Guesses = sortedGuesses(p.Guesses)
	p.UnnameableChance /= max(labels, 1)
	p.Unnameable = p.UnnameableChance > 0.5
	return p
}

func sortedGuesses(guesses []question.Guess) []question.Guess {
	slices.SortFunc(guesses, func(a, b question.Guess) int { return cmp.Compare(a.Question, b.Question) })
	return guesses
}
