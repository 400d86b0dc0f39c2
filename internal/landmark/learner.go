package landmark

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"labeler/internal/question"
)

// MaxExamples is the most labelled images that a question learns from. Each takes
// a pass of the encoder after a restart, and the error has long since stopped falling.
const MaxExamples = 200

// Labels are verdicts by image.
type Labels map[question.ImageID]question.Verdict

// Learner follows a changing set of labels at the cost of the changes alone. One goroutine at a time may use it.
type Learner struct {
	frames   *Frames
	subjects map[question.QuestionID]*subject
}

// subject is what has been learnt for one question.
type subject struct {
	points    int
	ridge     ridge
	answers   map[question.ImageID]question.Answer
	examples  map[question.ImageID]example
	predictor *predictor // nil after a change
}

// NewLearner returns a Learner that knows nothing yet.
func NewLearner(frames *Frames) *Learner {
	return &Learner{frames: frames, subjects: map[question.QuestionID]*subject{}}
}

// Fit returns the model of the landmark questions for these labels, of which each
// question uses at most limit. Which it uses depends on the labels alone, not on earlier calls.
func (l *Learner) Fit(ctx context.Context, questions question.Questions, labels Labels, limit int) (*Model, error) {
	model := &Model{}
	for _, q := range questions {
		if q.Kind != question.Landmarks {
			continue
		}
		s := l.subjects[q.ID]
		if s == nil || s.points != len(q.Points) {
			s = &subject{points: len(q.Points), answers: map[question.ImageID]question.Answer{}, examples: map[question.ImageID]example{}}
			l.subjects[q.ID] = s
		}
		if err := s.follow(ctx, l.frames, answersTo(q.ID, labels, limit)); err != nil {
			return nil, err
		}
		if len(s.examples) == 0 {
			continue
		}
		if s.predictor == nil {
			var examples []example
			for _, id := range slices.Sorted(maps.Keys(s.examples)) {
				examples = append(examples, s.examples[id])
			}
			weights, usualPeak, err := s.ridge.solve()
			if err != nil {
				return nil, err
			}
			s.predictor = newPredictor(q.ID, examples, weights, usualPeak)
		}
		model.predictors = append(model.predictors, s.predictor)
	}
	return model, nil
}

// answersTo thins the answers by a hash of the image, so that a new label displaces at most one other.
func answersTo(q question.QuestionID, labels Labels, limit int) map[question.ImageID]question.Answer {
	answers := map[question.ImageID]question.Answer{}
	for id, verdict := range labels {
		if answer, ok := verdict.Answers.For(q); ok && !answer.CantTell {
			answers[id] = answer
		}
	}
	hash := func(id question.ImageID) uint64 { return rand.NewPCG(uint64(id), 1).Uint64() }
	ids := slices.SortedFunc(maps.Keys(answers), func(a, b question.ImageID) int { return cmp.Compare(hash(a), hash(b)) })
	for _, id := range ids[min(limit, len(ids)):] {
		delete(answers, id)
	}
	return answers
}

func (s *subject) follow(ctx context.Context, frames *Frames, answers map[question.ImageID]question.Answer) error {
	for id, answer := range s.answers {
		if !answer.Equal(answers[id]) {
			s.ridge.update(s.examples[id], -1)
			delete(s.answers, id)
			delete(s.examples, id)
			s.predictor = nil
		}
	}
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(answers)), func(id question.ImageID) bool { return s.examples[id].frame != nil })
	var adding sync.Mutex
	return frames.each(ctx, ids, func(i int, f *frame) {
		adding.Lock()
		defer adding.Unlock()
		id := ids[i]
		s.answers[id], s.examples[id], s.predictor = answers[id], newExample(f, answers[id], s.points), nil
		s.ridge.update(s.examples[id], 1)
	})
}
