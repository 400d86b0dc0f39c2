package model

import (
	"iter"
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/question"
)

// predictBlock bounds the rows whose features are in memory at once.
const predictBlock = 4096

// Snapshot is an Online at one moment: a Model that also knows its pool by row, and
// the examples that it was taught. It never changes, and is safe for concurrent use.
type Snapshot struct {
	model    *Model
	pool     *Pool
	examples []Example
	// latest gives each taught row's position in examples. Most snapshots are replaced before anyone asks.
	latest   func() map[int]int
	handover handover
}

// Snapshot copies no matrix.
func (m *Online) Snapshot() *Snapshot {
	s := &Snapshot{model: m.model(), pool: m.pool, examples: slices.Clip(m.taught.examples), handover: m.handover()}
	s.latest = sync.OnceValue(func() map[int]int {
		latest := make(map[int]int, len(s.examples))
		for i, e := range s.examples {
			latest[e.Row] = i
		}
		return latest
	})
	return s
}

func (m *Online) model() *Model {
	model := &Model{questions: m.questions}
	for _, t := range m.tasks {
		if t.labels() == 0 && t.names == nil {
			continue
		}
		model.tasks = append(model.tasks, t.clone())
		for _, weighted := range t.features {
			model.blocks = m.pool.withInputs(model.blocks, weighted.ID)
		}
		if t.names != nil {
			for _, weighted := range t.names.Input {
				model.blocks = m.pool.withInputs(model.blocks, weighted.ID)
			}
		}
	}
	return model
}

// Model returns the part that stands without the pool, with what it needs to tell unfamiliar items.
func (s *Snapshot) Model() *Model {
	m := *s.model
	m.familiar = s.pool.familiarity()
	for _, weighted := range m.familiar.Features {
		m.blocks = s.pool.withInputs(slices.Clip(m.blocks), weighted.ID)
	}
	return s.withViews(m)
}

// Guesser is Model without the means to tell unfamiliar items, which take time to make.
func (s *Snapshot) Guesser() *Model { return s.withViews(*s.model) }

func (s *Snapshot) withViews(m Model) *Model {
	for _, view := range s.pool.views {
		if slices.ContainsFunc(m.blocks, func(b *block) bool { return b.ID.View == view.Name }) {
			m.views = append(m.views, Shape{view.Name, view.Width})
		}
	}
	return &m
}

// Questions returns the questions that it was fitted for.
func (s *Snapshot) Questions() question.Questions { return s.model.questions }

// Pool returns the items that it was fitted on.
func (s *Snapshot) Pool() *Pool { return s.pool }

// Learnt returns the number of examples that it has learnt from.
func (s *Snapshot) Learnt() int { return len(s.examples) }

// Verdict returns what it was taught of a row, which may be nothing.
func (s *Snapshot) Verdict(row int) question.Verdict {
	if at, taught := s.latest()[row]; taught {
		return s.examples[at].Verdict
	}
	return question.Verdict{}
}

// Examples yields each row that it was taught, once.
func (s *Snapshot) Examples() iter.Seq[Example] {
	return func(yield func(Example) bool) {
		latest := s.latest()
		for i, e := range s.examples {
			if latest[e.Row] == i && !yield(e) {
				return
			}
		}
	}
}

// Predict returns a prediction for each of the pool's rows listed. Its points are the coarse ones; see WithoutPoints.
func (s *Snapshot) Predict(rows []int) []question.Prediction {
	predictions := make([]question.Prediction, 0, len(rows))
	for block := range slices.Chunk(rows, predictBlock) {
		predictions = append(predictions, s.model.predict(s.pool.batch(block), len(block))...)
	}
	return predictions
}

// LeftOut is what the model would make of a labelled row if it had all the other labels, but not that one.
type LeftOut struct {
	Row int
	// Prediction has guesses for the question asked about, and for any that share its task.
	question.Prediction
	// GivenChance is the chance of the class that the row was given, or of its being
	// unnameable if it was given that. It is 1 for any other label.
	GivenChance float64
}

// LeaveOneOut returns an entry for each example that the question's task has learnt, in closed form.
func (s *Snapshot) LeaveOneOut(q question.QuestionID) []LeftOut {
	t := s.model.task(q)
	if t == nil {
		return nil
	}
	all := make([]LeftOut, len(t.rows))
	for i, label := range t.leftOut(0, len(t.rows)) {
		all[i] = LeftOut{Row: t.rows[i], Prediction: join(label.outputs), GivenChance: t.head.chanceOf(label)}
		if label.targets[al.Unnameable] == 1 {
			all[i].GivenChance = all[i].UnnameableChance
		}
	}
	return all
}

// task returns the task that holds a question, or nil.
func (m *Model) task(q question.QuestionID) *task {
	for _, t := range m.tasks {
		if t.questions.ByID(q) != nil {
			return t
		}
	}
	return nil
}
