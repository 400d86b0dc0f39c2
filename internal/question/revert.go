package question

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
)

// Equal reports whether two lists of questions would be stored alike.
func (qs Questions) Equal(others Questions) bool {
	return slices.EqualFunc(qs, others, func(a, b Question) bool { return a.equal(&b) })
}

func (q *Question) equal(other *Question) bool {
	// Comparing the stored forms makes an empty list the same as none. A question that cannot be stored equals nothing.
	a, errA := json.Marshal(q)
	b, errB := json.Marshal(other)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// Revert returns qs without the change from before to after. A question stays as it is
// if it has been edited since, or if a condition or one of the answers that remain needs the change.
func (qs Questions) Revert(before, after Questions, remaining func(QuestionID) []Answer) Questions {
	var reverted Questions
	for _, q := range qs.Clone() {
		old := before.ByID(q.ID)
		switch {
		case !q.equal(after.ByID(q.ID)) || q.equal(old) || qs.dependOnMore(q.ID, old):
		case old == nil && len(remaining(q.ID)) == 0:
			continue
		case old != nil && old.allows(remaining(q.ID)):
			q = Questions{*old}.Clone()[0]
		}
		reverted = append(reverted, q)
	}
	return reverted
}

// dependOnMore reports whether a condition on a question needs more of it than old, which may be nil, has.
func (qs Questions) dependOnMore(id QuestionID, old *Question) bool {
	return slices.ContainsFunc(qs, func(q Question) bool {
		return q.OnlyIf != nil && q.OnlyIf.Question == id && (old == nil || int(slices.Max(q.OnlyIf.Classes)) > len(old.Classes))
	})
}

func (q *Question) allows(answers []Answer) bool {
	anySize := Image{Width: math.MaxInt32, Height: math.MaxInt32}
	return !slices.ContainsFunc(answers, func(a Answer) bool { return q.Check(a, anySize) != nil || a.Offered > len(q.Classes) })
}

// Allow reports whether the questions have all the classes, ranges and points that the answers need.
func (qs Questions) Allow(answers Answers) bool {
	return !slices.ContainsFunc(answers, func(a Answer) bool {
		q := qs.ByID(a.Question)
		return q == nil || !q.allows([]Answer{a})
	})
}
