package project

import (
	"slices"
	"sync"
	"sync/atomic"

	"labeler/internal/catalog"
	"labeler/internal/landmark"
	"labeler/internal/model"
	"labeler/internal/question"
)

// Model is an immutable snapshot of the models, safe for concurrent use. The zero Model knows nothing.
type Model struct {
	snapshot  *model.Snapshot
	pool      *model.Pool
	features  catalog.Features
	lessons   []model.Example
	questions question.Questions
	placer    *placer

	dense     atomic.Pointer[landmark.Model]
	indexOnce sync.Once
	taught    map[int]question.Verdict
}

// Knows reports whether the model has an image's features, and so can predict it.
func (m *Model) Knows(id question.ImageID) bool {
	_, ok := m.row(id)
	return ok
}

func (m *Model) row(id question.ImageID) (int, bool) {
	if m.snapshot == nil {
		return 0, false
	}
	return m.features.Row(id)
}

// Predict returns one prediction an image. It is empty for an image that the model does not know.
// Points regressed from one vector an image are too coarse to show, so landmarks are left to Place.
func (m *Model) Predict(ids []question.ImageID) []question.Prediction {
	var rows, positions []int
	for i, id := range ids {
		if row, ok := m.row(id); ok {
			rows, positions = append(rows, row), append(positions, i)
		}
	}
	predictions := make([]question.Prediction, len(ids))
	if len(rows) > 0 {
		for i, prediction := range m.snapshot.Predict(rows) {
			prediction.Guesses = slices.DeleteFunc(prediction.Guesses, func(g question.Guess) bool { return len(g.Points) > 0 })
			predictions[positions[i]] = prediction
		}
	}
	return predictions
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
		entries = append(entries, LeftOut{m.features.Image(entry.Row), entry})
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

// HasLearnt reports whether the model was taught anything about an image.
func (m *Model) HasLearnt(id question.ImageID) bool {
	row, ok := m.row(id)
	return ok && !m.verdicts()[row].Empty()
}

// Learnt counts the images that the model was taught for a question, unnameable ones included.
func (m *Model) Learnt(q question.QuestionID) (n int) {
	for _, verdict := range m.verdicts() {
		if verdict.Covers(q) {
			n++
		}
	}
	return n
}

// verdicts is built on first use, since most snapshots are replaced before anyone asks.
func (m *Model) verdicts() map[int]question.Verdict {
	m.indexOnce.Do(func() {
		m.taught = make(map[int]question.Verdict, len(m.lessons))
		for _, e := range m.lessons {
			m.taught[e.Row] = e.Verdict
		}
	})
	return m.taught
}
