package model

import (
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"labeler/internal/al"
	"labeler/internal/landmark"
	"labeler/internal/question"
)

// maxViewWidth is far beyond any encoder's.
const maxViewWidth = 1 << 20

// storedModel is a Model as a file holds it, in CBOR. Files outlive releases,
// so no name in it, or in the types that it holds, may change its meaning.
type storedModel struct {
	Views     []Shape         `json:"views"`
	Blocks    []*block        `json:"blocks"`
	Tasks     []storedTask    `json:"tasks"`
	Familiar  *familiarity    `json:"familiar,omitempty"`
	Landmarks *landmark.Model `json:"landmarks,omitempty"`
}

type storedTask struct {
	Questions []question.QuestionID `json:"questions"`
	Kind      question.Kind         `json:"kind"`
	Features  features              `json:"features"`
	Process   al.StoredModel        `json:"process"`
	Moments   []moments             `json:"moments"`
	Head      cbor.RawMessage       `json:"head"`
	Names     *names                `json:"names,omitempty"`
}

// Encode returns all of the model but its questions, which Decode must be given.
func (m *Model) Encode() ([]byte, error) {
	stored := storedModel{Views: m.views, Blocks: m.blocks, Familiar: m.familiar}
	if !m.landmarks.Empty() {
		stored.Landmarks = m.landmarks
	}
	for _, t := range m.tasks {
		s, err := t.store()
		if err != nil {
			return nil, err
		}
		stored.Tasks = append(stored.Tasks, s)
	}
	return cbor.Marshal(stored)
}

// StoredSize returns about how many bytes the tasks take in Encode, or false if it would fail.
func (m *Model) StoredSize() (bytes int, storable bool) {
	for _, t := range m.tasks {
		s, err := t.store()
		if err != nil {
			return 0, false
		}
		for _, p := range s.Process.Processes {
			for _, matrix := range []al.Matrix{p.Support, p.Alpha, p.InverseRoot, p.Whitened} {
				bytes += 4 * matrix.Rows * matrix.Cols
			}
		}
	}
	return bytes, true
}

func (t *task) store() (s storedTask, err error) {
	s = storedTask{Kind: t.kindName, Features: t.features, Moments: t.moments, Names: t.names}
	for _, q := range t.questions {
		s.Questions = append(s.Questions, q.ID)
	}
	if s.Process, err = t.process.Store(t.kind().readsVariance); err != nil {
		return s, err
	}
	s.Head, err = cbor.Marshal(t.head)
	return s, err
}

// Decode reads what Encode wrote. Whatever the data, a model that it returns can predict.
func Decode(data []byte, questions question.Questions) (*Model, error) {
	if err := (Options{}).Check(questions); err != nil {
		return nil, err
	}
	var stored storedModel
	if err := cbor.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	widths, ok := stored.blockWidths()
	if !ok || stored.Familiar != nil && !stored.Familiar.fits(widths) {
		return nil, al.ErrMalformed
	}
	m := &Model{questions: questions, views: stored.Views, blocks: stored.Blocks, familiar: stored.Familiar, landmarks: stored.Landmarks}
	for _, s := range stored.Tasks {
		t, err := s.restore(questions, widths)
		if err != nil {
			return nil, err
		}
		m.tasks = append(m.tasks, t)
	}
	return m, nil
}

// blockWidths returns the length of each block, or false unless each suits an input that comes before it.
func (s storedModel) blockWidths() (map[blockID]int, bool) {
	views := map[string]int{}
	for _, view := range s.Views {
		if view.Width < 1 || view.Width > maxViewWidth || views[view.Name] != 0 {
			return nil, false
		}
		views[view.Name] = view.Width
	}
	widths := map[blockID]int{}
	for _, b := range s.Blocks {
		if b == nil || widths[b.ID] != 0 {
			return nil, false
		}
		input := views[b.ID.View]
		if from, ok := b.ID.input(); ok {
			input = widths[from]
		}
		width, fits := b.width(input)
		if input == 0 || !fits {
			return nil, false
		}
		widths[b.ID] = width
	}
	return widths, true
}

func (b *block) width(input int) (int, bool) {
	switch {
	case b.Graph != nil:
		return b.Graph.Width(input)
	case b.Projection != nil:
		return b.Projection.Width(input)
	default:
		return 0, false
	}
}

func (f *familiarity) fits(widths map[blockID]int) bool {
	width, ok := f.Features.width(widths)
	return ok && f.Known.Rows > 0 && f.Known.Cols == width
}

func (s storedTask) restore(all question.Questions, widths map[blockID]int) (t *task, err error) {
	var questions question.Questions
	for _, id := range s.Questions {
		q := all.ByID(id)
		if q == nil || len(questions) > 0 && q.Kind != questions[0].Kind {
			return nil, al.ErrMalformed
		}
		questions = append(questions, *q)
	}
	width, ok := s.Features.width(widths)
	if !ok || len(questions) == 0 || !s.suits(questions[0].Kind) {
		return nil, al.ErrMalformed
	}
	t = newTask(s.Kind, questions, s.Features)
	t.moments = s.Moments
	if err := cbor.Unmarshal(s.Head, t.head); err != nil {
		return nil, err
	}
	outputs := al.FirstAnswer + t.head.width(nil)
	unusable := func(m moments) bool { return m.Count < 0 || !finite(m.Count, m.Sum, m.Prior) }
	if !t.head.valid() || len(s.Moments) != outputs || len(s.Process.Owner) != outputs || slices.ContainsFunc(s.Moments, unusable) {
		return nil, al.ErrMalformed
	}
	if t.names = s.Names; t.names != nil && !t.namesFit(widths) {
		return nil, al.ErrMalformed
	}
	t.process, err = s.Process.Restore(width, t.kind().readsVariance)
	return t, err
}

func (t *task) namesFit(widths map[blockID]int) bool {
	head, named := t.head.(namedHead)
	n := t.names
	unbelievable := func(belief float32) bool { return !(belief >= -maxBelief && belief <= maxBelief) }
	width, _ := n.Input.width(widths)
	return named && n.Scores.Fits(width) && head.reads(n.Scores.Weights.Rows, len(n.Belief)) &&
		!slices.ContainsFunc(n.Belief, unbelievable)
}

func (s storedTask) suits(kind question.Kind) bool {
	return s.Kind == kind || s.Kind == codedClasses && kind.Traits().OneClass
}

func (f features) width(widths map[blockID]int) (total int, ok bool) {
	for _, weighted := range f {
		if widths[weighted.ID] == 0 || weighted.Relevance <= 0 || !finite(weighted.Relevance) {
			return 0, false
		}
		total += widths[weighted.ID]
	}
	return total, total > 0
}

// finite reports whether numbers from a file are small enough to multiply.
func finite(values ...float64) bool {
	const largest = 1e15
	return !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v) > largest || math.IsNaN(v) })
}
