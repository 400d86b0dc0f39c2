package project

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"labeler/internal/catalog"
	"labeler/internal/landmark"
	"labeler/internal/model"
	"labeler/internal/question"
)

// Model is a model.Snapshot in terms of the project's images. It never changes,
// and is safe for concurrent use. The zero Model knows nothing.
type Model struct {
	snapshot *model.Snapshot
	// fit counts the selecting model's fits since the start.
	fit int
	// features has the snapshot's rows, and perhaps later ones.
	features  catalog.Features
	landmarks *landmarkFitter
	// dense is fitted at first use.
	dense  atomic.Pointer[landmark.Model]
	briefs atomic.Pointer[Briefs]
}

func (m *Model) pool() *model.Pool {
	if m.snapshot == nil {
		return nil
	}
	return m.snapshot.Pool()
}

func (m *Model) questions() question.Questions {
	if m.snapshot == nil {
		return nil
	}
	return m.snapshot.Questions()
}

// Images returns how many images the model knows.
func (m *Model) Images() int {
	if m.snapshot == nil {
		return 0
	}
	return m.pool().Len()
}

// Knows reports whether the model has an image's features, and so can predict it.
func (m *Model) Knows(id question.ImageID) bool {
	_, ok := m.row(id)
	return ok
}

func (m *Model) row(id question.ImageID) (int, bool) {
	row, embedded := m.features.Row(id)
	return row, embedded && row < m.Images()
}

// Predict returns one prediction an image. It is empty for an image that the model does not know.
// Landmarks, which take far longer, are left to Place.
func (m *Model) Predict(ids []question.ImageID) []question.Prediction {
	var rows, positions []int
	for i, id := range ids {
		if row, ok := m.row(id); ok {
			rows = append(rows, row)
			positions = append(positions, i)
		}
	}
	predictions := make([]question.Prediction, len(ids))
	if len(rows) > 0 {
		for i, prediction := range m.snapshot.Predict(rows) {
			predictions[positions[i]] = model.WithoutPoints(prediction)
		}
	}
	return predictions
}

// Place adds the guesses at landmark questions, which Predict leaves out, to the images' predictions.
// Each image takes about a pass of the encoder.
func (m *Model) Place(ctx context.Context, ids []question.ImageID, predictions []question.Prediction) error {
	dense, err := m.denseModel(ctx)
	if dense == nil {
		return err
	}
	return m.landmarks.frames.Place(ctx, dense, ids, predictions)
}

// denseModel returns nil if no question has points.
func (m *Model) denseModel(ctx context.Context) (*landmark.Model, error) {
	if m.dense.Load() == nil && slices.ContainsFunc(m.questions(), hasPoints) {
		dense, err := m.landmarks.fit(ctx, m, landmark.MaxExamples)
		if err != nil {
			return nil, err
		}
		m.dense.Store(dense)
	}
	return m.dense.Load(), nil
}

// LeftOut is what the model would make of a labelled image if it had every label but that one.
type LeftOut struct {
	Image question.ImageID
	model.LeftOut
}

// LeaveOneOut returns an entry for each image that the model has learnt for a question.
func (m *Model) LeaveOneOut(q question.QuestionID) (entries []LeftOut) {
	if m.snapshot == nil {
		return nil
	}
	for _, entry := range m.snapshot.LeaveOneOut(q) {
		if m.snapshot.Verdict(entry.Row).Covers(q) {
			entries = append(entries, LeftOut{m.features.Image(entry.Row), entry})
		}
	}
	return entries
}

// Similar returns the n other images that look most like one, the closest first.
func (m *Model) Similar(id question.ImageID, n int) (ids []question.ImageID) {
	if row, ok := m.row(id); ok {
		for _, similar := range m.snapshot.Similar(row, n) {
			ids = append(ids, m.features.Image(similar))
		}
	}
	return ids
}

// Taught yields each image that the model was taught, with what it was taught.
func (m *Model) Taught() iter.Seq2[question.ImageID, question.Verdict] {
	return func(yield func(question.ImageID, question.Verdict) bool) {
		if m.snapshot == nil {
			return
		}
		for e := range m.snapshot.Examples() {
			if !yield(m.features.Image(e.Row), e.Verdict) {
				return
			}
		}
	}
}

// HasLearnt reports whether the model was taught anything about an image.
func (m *Model) HasLearnt(id question.ImageID) bool {
	row, ok := m.row(id)
	return ok && !m.snapshot.Verdict(row).Empty()
}

// Learnt counts the images that the model was taught for a question, unnameable ones included.
func (m *Model) Learnt(q question.QuestionID) (n int) {
	for _, verdict := range m.Taught() {
		if verdict.Covers(q) {
			n++
		}
	}
	return n
}
