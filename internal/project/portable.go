package project

import (
	"context"
	"maps"

	"labeler/internal/landmark"
	"labeler/internal/model"
	"labeler/internal/question"
)

// Empty reports whether the model has neither labels nor names to predict from.
func (m *Model) Empty() bool { return m.snapshot == nil || m.snapshot.Model().Empty() }

// Described counts the views that the model's images had, all together. It grows as a late view arrives.
func (m *Model) Described() int {
	if m.snapshot == nil {
		return 0
	}
	return m.snapshot.Pool().Described()
}

// Portable returns the model as it stands without the project, landmarks included.
func (m *Model) Portable(ctx context.Context) (*model.Model, error) {
	if m.Empty() {
		return nil, question.Errorf(question.Conflict, "the model has no labels to learn from yet")
	}
	dense, err := m.denseModel(ctx)
	if err != nil {
		return nil, err
	}
	return m.snapshot.Model().WithLandmarks(dense), nil
}

// PlaceUnseen is Place by a model that was never taught these images.
func (m *Model) PlaceUnseen(ctx context.Context, ids []question.ImageID, predictions []question.Prediction) error {
	labels := maps.Collect(m.Taught())
	for _, id := range ids {
		delete(labels, id)
	}
	frames := m.landmarks.frames
	dense, err := landmark.NewLearner(frames).Fit(ctx, m.questions(), labels, landmark.MaxExamples)
	if err != nil {
		return err
	}
	return frames.Place(ctx, dense, ids, predictions)
}

// NearestExamples returns the n taught images that look most like an item from outside, the closest first.
func (m *Model) NearestExamples(item model.Item, n int) (ids []question.ImageID) {
	if m.snapshot == nil {
		return nil
	}
	for _, row := range m.snapshot.NearestExamples(item, n) {
		ids = append(ids, m.features.Image(row))
	}
	return ids
}
