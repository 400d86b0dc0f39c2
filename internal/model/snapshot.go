package model

import (
	"cmp"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// predictBlock bounds the rows whose features are in memory at once.
const predictBlock = 4096

// Snapshot is the models at one moment. It never changes, and is safe for concurrent use.
type Snapshot struct {
	pool   *Pool
	tasks  []*task
	learnt int
	// cursor and promising hand the working set on to the next Fit.
	cursor    int
	promising func() []int
}

// Learnt returns the number of examples that the models have learnt from.
func (s *Snapshot) Learnt() int { return s.learnt }

// Predict returns a prediction for each of the pool's rows listed.
func (s *Snapshot) Predict(rows []int) []question.Prediction {
	predictions := make([]question.Prediction, 0, len(rows))
	tasks := slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return len(t.rows) == 0 })
	for block := range slices.Chunk(rows, predictBlock) {
		posteriors := make([]al.Posterior, len(tasks))
		for k, t := range tasks {
			posteriors[k] = t.model.Predict(t.recipe.features(block), t.calibration.needsVariance())
		}
		part := predictions[len(predictions):][:len(block)]
		al.Parallel(len(block), 256, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				part[i] = predict(tasks, posteriors, i)
			}
		})
		predictions = predictions[:len(predictions)+len(block)]
	}
	return predictions
}

// predict joins the tasks' views of image i. Each has a say on whether it is
// unnameable in proportion to its labels, so that a new question does not dilute it.
func predict(tasks []*task, posteriors []al.Posterior, i int) question.Prediction {
	var p question.Prediction
	var labels float64
	for k, t := range tasks {
		p.Guesses = t.appendGuesses(p.Guesses, posteriors[k], i)
		p.UnnameableChance += float64(len(t.rows)) * t.calibration.unnameableChance(t, posteriors[k], i)
		labels += float64(len(t.rows))
	}
	slices.SortFunc(p.Guesses, func(a, b question.Guess) int { return cmp.Compare(a.Question, b.Question) })
	p.UnnameableChance /= max(labels, 1)
	p.Unnameable = p.UnnameableChance > 0.5
	return p
}

// LeftOut is what the model would make of a labelled row if it had all the other labels, but not that one.
type LeftOut struct {
	Row int
	// Prediction has guesses for the question asked about, and for any that share its model.
	question.Prediction
	// GivenChance is the chance of the class that the row was given, or of its being
	// unnameable if it was given that. It is 1 for any other label.
	GivenChance float64
}

// LeaveOneOut returns an entry for each example that the question's model has learnt, in closed form.
func (s *Snapshot) LeaveOneOut(q question.QuestionID) []LeftOut {
	t := s.task(q)
	if t == nil || len(t.rows) == 0 {
		return nil
	}
	posterior := t.model.LeaveOneOut()
	_, y := t.model.Labels()
	all := make([]LeftOut, len(t.rows))
	for i, row := range t.rows {
		out := LeftOut{Row: row, Prediction: predict([]*task{t}, []al.Posterior{posterior}, i), GivenChance: 1}
		if y.At(i, al.Unnameable) == 1 {
			out.GivenChance = out.UnnameableChance
		} else if class := slices.Index(y.Row(i)[al.FirstAnswer:], 1); t.kind() == question.Classes && class >= 0 {
			out.GivenChance = float64(t.calibration.classChances(t, posterior, i)[class])
		}
		all[i] = out
	}
	return all
}

// task returns the task that holds a question, or nil.
func (s *Snapshot) task(q question.QuestionID) *task {
	for _, t := range s.tasks {
		if t.questions.ByID(q) != nil {
			return t
		}
	}
	return nil
}
