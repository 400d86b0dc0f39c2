package question

import (
	"maps"
	"slices"
	"strings"
)

// QuestionID names a question for as long as the project lives.
type QuestionID int //nolint:revive // beside ImageID and ClassID, ID alone would not say which

// Question is what is asked of each image.
type Question struct {
	ID            QuestionID `json:"id"`
	Name          string     `json:"name"`
	Kind          Kind       `json:"kind"`
	Instructions  string     `json:"instructions,omitempty"`
	NoSuggestions bool       `json:"no_suggestions,omitempty"`
	// OnlyIf, if set, has the question asked only of some images. It is replaced, and never changed in place.
	OnlyIf *Condition `json:"only_if,omitempty"`

	// Classes holds class i+1 at index i, merged classes included.
	Classes []Class `json:"classes,omitempty"`
	// Open lets an answer name a class that does not exist yet. It suits a question given without a class list.
	Open bool `json:"open,omitempty"`

	Min float64 `json:"min,omitempty"`
	Max float64 `json:"max,omitempty"`
	// Step is the slider's increment, 0 for continuous. Imported values need not lie on it.
	Step float64 `json:"step,omitempty"`
	Unit string  `json:"unit,omitempty"`

	// Points names the landmarks. Answers refer to them by position.
	Points []string `json:"points,omitempty"`
	// Skeleton joins pairs of positions in Points.
	Skeleton [][2]int `json:"skeleton,omitempty"`
	// Individuals says which animal each point belongs to, by the point's name, where a DeepLabCut file did.
	Individuals map[string]string `json:"individuals,omitempty"`
}

// Questions are a project's questions, in the order in which they are asked.
// A value that has been shared is never changed: Clone it first.
type Questions []Question

// ByID returns the question with that id, or nil.
func (qs Questions) ByID(id QuestionID) *Question {
	return qs.find(func(q *Question) bool { return q.ID == id })
}

// ByName returns the question with that name in any letter case, or nil.
func (qs Questions) ByName(name string) *Question {
	return qs.find(func(q *Question) bool { return strings.EqualFold(q.Name, name) })
}

func (qs Questions) find(match func(*Question) bool) *Question {
	for i := range qs {
		if match(&qs[i]) {
			return &qs[i]
		}
	}
	return nil
}

// Add appends q under a new id and returns the stored question.
func (qs *Questions) Add(q Question) *Question {
	q.ID = 1
	for _, other := range *qs {
		q.ID = max(q.ID, other.ID+1)
	}
	*qs = append(*qs, q)
	return &(*qs)[len(*qs)-1]
}

// Clone returns a copy that shares no memory with qs.
func (qs Questions) Clone() Questions {
	clone := slices.Clone(qs)
	for i := range clone {
		q := &clone[i]
		q.Points = slices.Clone(q.Points)
		q.Skeleton = slices.Clone(q.Skeleton)
		q.Individuals = maps.Clone(q.Individuals)
		q.Classes = slices.Clone(q.Classes)
		for c := range q.Classes {
			q.Classes[c].FormerNames = slices.Clone(q.Classes[c].FormerNames)
		}
	}
	return clone
}

// Ensure makes sure that q can be answered: it adds q, or gives the question of
// the same name q's further classes and points and a range that covers both.
// Nothing is taken away, so stored labels keep their meaning.
func (qs *Questions) Ensure(q Question) (*Question, error) {
	have := qs.ByName(q.Name)
	if have == nil {
		return qs.Add(Questions{q}.Clone()[0]), nil
	}
	if have.Kind != q.Kind {
		return nil, Invalidf(q.Name, "the project asks this as %s, not as %s", have.Kind, q.Kind)
	}
	for _, class := range q.LiveClasses() {
		if _, err := have.AddClass(class.Name); err != nil {
			return nil, err
		}
	}
	for _, point := range q.Points {
		if !slices.Contains(have.Points, point) {
			have.Points = append(have.Points, point)
		}
	}
	if q.Min < q.Max {
		have.Min = min(have.Min, q.Min)
		have.Max = max(have.Max, q.Max)
	}
	return have, nil
}
