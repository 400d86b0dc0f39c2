package project

import (
	"slices"
	"sync"

	"labeler/internal/model"
	"labeler/internal/question"
)

// ScopeOf returns what it takes to guess at some of the questions: those, and the ones that their conditions are about.
func ScopeOf(all question.Questions, ids []question.QuestionID, spreads bool) model.Scope {
	var scope model.Scope
	for _, id := range ids {
		for q := all.ByID(id); q != nil; q = all.ByID(q.OnlyIf.Question) {
			scope.Questions = append(scope.Questions, q.ID)
			scope.Spreads = scope.Spreads || spreads && q.Traits().HasRange
			if q.OnlyIf == nil {
				break
			}
		}
	}
	return scope
}

// Within returns a model that predicts sooner, and only for a scope.
func (m *Model) Within(scope model.Scope) *Model {
	if m.snapshot == nil {
		return m
	}
	return &Model{snapshot: m.snapshot.Within(scope), fit: m.fit, features: m.features, landmarks: m.landmarks}
}

// Briefs returns a source of the predictions within a scope. The model keeps its latest one,
// so that to count a large pool's guesses, sort them and accept them takes one pass and not three.
func (m *Model) Briefs(scope model.Scope) *Briefs {
	b := m.briefs.Load()
	if b == nil || b.scope.Spreads != scope.Spreads || !slices.Equal(b.scope.Questions, scope.Questions) {
		b = &Briefs{model: m.Within(scope), scope: scope, starts: make([]int32, m.Images())}
		m.briefs.Store(b)
	}
	return b
}

// Briefs predicts each image once. It is safe for concurrent use.
type Briefs struct {
	model *Model
	scope model.Scope

	mu sync.Mutex
	// starts gives, by row, one more than the position of its prediction in packed.
	starts []int32
	// packed holds whether an image is unnameable, and then for each question of the scope the length
	// of its packed guess, which is 0 without one, that guess, and its standard deviation.
	packed []float32
}

// Predict is Model.Predict with only the answers, how sure they are, and whether an image is unnameable.
func (b *Briefs) Predict(ids []question.ImageID) []question.Prediction {
	b.mu.Lock()
	defer b.mu.Unlock()
	lacking := slices.DeleteFunc(slices.Clone(ids), func(id question.ImageID) bool {
		row, known := b.model.row(id)
		return !known || b.starts[row] != 0
	})
	for i, prediction := range b.model.Predict(lacking) {
		row, _ := b.model.row(lacking[i])
		b.starts[row] = int32(len(b.packed) + 1)
		b.pack(prediction)
	}
	predictions := make([]question.Prediction, len(ids))
	for i, id := range ids {
		if row, known := b.model.row(id); known {
			predictions[i] = b.unpack(b.packed[b.starts[row]-1:])
		}
	}
	return predictions
}

func (b *Briefs) pack(prediction question.Prediction) {
	var unnameable float32
	if prediction.Unnameable {
		unnameable = 1
	}
	b.packed = append(b.packed, unnameable)
	for _, id := range b.scope.Questions {
		start := len(b.packed)
		b.packed = append(b.packed, 0)
		if guess, guessed := prediction.For(id); guessed {
			b.packed = b.model.questions().ByID(id).Pack(b.packed, guess)
			b.packed[start] = float32(len(b.packed) - start - 1)
			b.packed = append(b.packed, float32(guess.SD))
		}
	}
}

func (b *Briefs) unpack(packed []float32) question.Prediction {
	prediction := question.Prediction{Unnameable: packed[0] == 1}
	packed = packed[1:]
	for _, id := range b.scope.Questions {
		length := int(packed[0])
		packed = packed[1:]
		if length > 0 {
			guess := b.model.questions().ByID(id).Unpack(packed[:length])
			guess.SD = float64(packed[length])
			prediction.Guesses = append(prediction.Guesses, guess)
			packed = packed[length+1:]
		}
	}
	slices.SortFunc(prediction.Guesses, func(a, b question.Guess) int { return int(a.Question - b.Question) })
	return prediction
}
