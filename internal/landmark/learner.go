package landmark

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"labeler/internal/question"
)

// MaxExamples is the most labelled images that a question learns from. Each takes
// a pass of the encoder after a restart, and the error has long since stopped falling.
const MaxExamples = 200

// Labels are verdicts by image.
type Labels map[question.ImageID]question.Verdict

// Learner follows a changing set of labels, and keeps what the encoder made of them. One goroutine at a time may use it.
type Learner struct {
	frames   *Frames
	subjects map[question.QuestionID]*subject
}

// NewLearner returns a Learner that knows nothing yet.
func NewLearner(frames *Frames) *Learner {
	return &Learner{frames: frames, subjects: map[question.QuestionID]*subject{}}
}

// Fit returns the model of the landmark questions for these labels, of which each
// question uses at most limit. It depends on the labels alone, not on earlier calls.
func (l *Learner) Fit(ctx context.Context, questions question.Questions, labels Labels, limit int) (*Model, error) {
	model := &Model{}
	for _, q := range questions {
		if !q.Traits().HasPoints {
			continue
		}
		s := l.subjects[q.ID]
		if s == nil || s.points != len(q.Points) {
			s = &subject{question: q.ID, points: len(q.Points), frames: l.frames}
			l.subjects[q.ID] = s
		}
		predictor, err := s.fit(ctx, answersTo(q.ID, labels, limit))
		if err != nil {
			return nil, err
		}
		if predictor != nil {
			model.predictors = append(model.predictors, predictor)
		}
	}
	return model, nil
}

// answersTo orders and thins the answers by a hash of the image, so that a new label displaces at most one other.
func answersTo(q question.QuestionID, labels Labels, limit int) (examples []*example) {
	hash := func(id question.ImageID) uint64 { return rand.NewPCG(uint64(id), 1).Uint64() }
	for _, id := range slices.SortedFunc(maps.Keys(labels), func(a, b question.ImageID) int { return cmp.Compare(hash(a), hash(b)) }) {
		if answer, ok := labels[id].Answers.For(q); ok && len(answer.Points) > 0 && len(examples) < limit {
			examples = append(examples, &example{id: id, answer: answer})
		}
	}
	return examples
}
