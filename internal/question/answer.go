package question

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Point is a landmark in pixels of the upright, full-size image, from its top left.
type Point struct {
	X float64 `json:"x,omitempty"`
	Y float64 `json:"y,omitempty"`
	// Hidden marks a point that is not visible and so has no position.
	Hidden bool `json:"hidden,omitempty"`
}

// Distance returns how far apart two points lie, if both are placed.
func (p Point) Distance(to Point) (distance float64, placed bool) {
	return math.Hypot(p.X-to.X, p.Y-to.Y), !p.Hidden && !to.Hidden
}

// Answer answers one question, in the field of that question's kind.
// Its JSON form is the stored one; the API's form is in wire.go.
type Answer struct {
	Question QuestionID `json:"question"`
	CantTell bool       `json:"cant_tell,omitempty"`
	Class    ClassID    `json:"class,omitempty"`
	Value    float64    `json:"value,omitempty"`
	// Points may be shorter than the question's, if points were added since. See Point.
	Points []Point `json:"points,omitempty"`
	// Tags are those that apply, in rising order, and Offered how many the question had then.
	// Of a tag that was added since, the answer says nothing.
	Tags    []ClassID `json:"tags,omitempty"`
	Offered int       `json:"offered,omitempty"`
	// Certainty is the confidence, or the standard deviation, that a guess had when it was accepted. People's answers have none.
	Certainty float64 `json:"certainty,omitempty"`
}

// Point returns landmark i, hidden if the answer does not place it.
func (a Answer) Point(i int) Point {
	if i >= len(a.Points) {
		return Point{Hidden: true}
	}
	return a.Points[i]
}

// Classes lists the classes that the answer gives, whatever its kind.
func (a Answer) Classes() []ClassID {
	if a.Class == 0 {
		return a.Tags
	}
	return []ClassID{a.Class}
}

// Has reports whether the answer gives a class.
func (a Answer) Has(class ClassID) bool { return slices.Contains(a.Classes(), class) }

// Hash mixes seed with what the answer says. Checkpoints store it.
func (a Answer) Hash(seed uint64) uint64 {
	mix := func(a, b uint64) uint64 { return rand.NewPCG(a, b).Uint64() }
	hash := mix(mix(seed, uint64(a.Class)), math.Float64bits(a.Value))
	for _, point := range a.Points {
		hash = mix(mix(hash, math.Float64bits(point.X)), math.Float64bits(point.Y))
	}
	for _, tag := range a.Tags {
		hash = mix(hash, uint64(tag))
	}
	return hash + uint64(a.Offered)
}

// Equal reports whether two answers say the same.
func (a Answer) Equal(b Answer) bool {
	return a.Question == b.Question && a.CantTell == b.CantTell && a.Class == b.Class &&
		a.Value == b.Value && slices.Equal(a.Points, b.Points) && slices.Equal(a.Tags, b.Tags) && a.Offered == b.Offered
}

// Answers holds at most one answer a question. A question without one has not been answered.
type Answers []Answer

// For returns the answer to a question.
func (as Answers) For(q QuestionID) (Answer, bool) {
	// Questions are usually numbered from 1 and all answered, which spares the search.
	if i := int(q) - 1; i >= 0 && i < len(as) && as[i].Question == q {
		return as[i], true
	}
	for _, a := range as {
		if a.Question == q {
			return a, true
		}
	}
	return Answer{}, false
}

// Verdict is what is said of one image: answers, or that it is unnameable.
// The zero Verdict says nothing.
type Verdict struct {
	Unnameable bool
	Answers    Answers
}

// Empty reports whether the verdict says nothing.
func (v Verdict) Empty() bool { return !v.Unnameable && len(v.Answers) == 0 }

// Covers reports whether a question needs no further answer.
func (v Verdict) Covers(q QuestionID) bool {
	_, ok := v.Answers.For(q)
	return ok || v.Unnameable
}

// Lacks reports whether a question still needs an answer, or the part of one that was added since.
func (v Verdict) Lacks(q *Question) bool {
	answer, answered := v.Answers.For(q.ID)
	return !v.Unnameable && (!answered || !q.Whole(answer))
}

// Complete reports whether the verdict lacks nothing for those of the questions that apply, of which there must be one.
func (v Verdict) Complete(qs Questions) bool { return len(qs) > 0 && !qs.Wanting(qs, v) }

// Wanting reports whether a verdict lacks an answer to one of some of the questions, and has not ruled it out.
func (qs Questions) Wanting(some Questions, v Verdict) bool {
	for i := range some {
		if v.Lacks(&some[i]) && !qs.RulesOut(&some[i], v.Answers) {
			return true
		}
	}
	return false
}

// Equal reports whether two verdicts say the same.
func (v Verdict) Equal(w Verdict) bool {
	return v.Unnameable == w.Unnameable && len(v.Answers) == len(w.Answers) &&
		!slices.ContainsFunc(v.Answers, func(a Answer) bool {
			b, ok := w.Answers.For(a.Question)
			return !ok || !a.Equal(b)
		})
}

// Over returns v with earlier's answers to the questions that v leaves out.
func (v Verdict) Over(earlier Verdict) Verdict {
	if v.Unnameable {
		return v
	}
	merged := slices.Clone(v.Answers)
	for _, a := range earlier.Answers {
		if !v.Covers(a.Question) {
			merged = append(merged, a)
		}
	}
	slices.SortFunc(merged, func(a, b Answer) int { return cmp.Compare(a.Question, b.Question) })
	return Verdict{Answers: merged}
}

// Resolve returns v with each merged class replaced by the class that it now means.
func (qs Questions) Resolve(v Verdict) Verdict {
	shared := true
	for i, a := range v.Answers {
		q := qs.ByID(a.Question)
		if q == nil || len(q.Classes) == 0 {
			continue
		}
		if current := q.Current(a); !current.Equal(a) {
			if shared {
				v.Answers = slices.Clone(v.Answers)
				shared = false
			}
			v.Answers[i] = current
		}
	}
	return v
}

// Check reports why v cannot be a label for the image.
func (qs Questions) Check(v Verdict, image Image) error {
	if v.Empty() {
		return Invalidf("answers", "give at least one answer, or mark the image as unnameable")
	}
	if v.Unnameable && len(v.Answers) > 0 {
		return Invalidf("answers", "an unnameable image takes no answers")
	}
	for _, a := range v.Answers {
		q := qs.ByID(a.Question)
		if q == nil {
			return Invalidf("answers", "there is no question %d", a.Question)
		}
		if err := q.Check(a, image); err != nil {
			return err
		}
	}
	return nil
}

// within is false for NaN.
func within(x, low, high float64) bool { return x >= low && x <= high }
