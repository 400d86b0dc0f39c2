package project

import (
	"cmp"
	"math"
	"slices"

	"labeler/internal/question"
)

// maxUnnameableDoubt, odds of about 150, keeps a chance of exactly 0 or 1 from outranking every wrong class.
const maxUnnameableDoubt = 5

// Suspect is a label that the other labels speak against.
type Suspect struct {
	Image question.ImageID
	Given question.Verdict
	// Prediction is the model's without that label.
	Prediction question.Prediction
	doubt      float64
}

// Suspects ranks a question's labels by leave-one-out disagreement, the likeliest mistake first.
// Landmarks have none: one vector an image places points too coarsely to doubt a person.
func (m *Model) Suspects(q *question.Question) (suspects []Suspect) {
	if q.Traits().HasPoints {
		return nil
	}
	// A verdict without classes counts towards class 0.
	classesOf := func(v question.Verdict) []question.ClassID {
		if answer, _ := v.Answers.For(q.ID); len(answer.Classes()) > 0 {
			return q.Current(answer).Classes()
		}
		return []question.ClassID{0}
	}
	labels := map[question.ClassID]float64{}
	for _, verdict := range m.Taught() {
		for _, class := range classesOf(verdict) {
			labels[class]++
		}
	}
	for _, left := range m.LeaveOneOut(q.ID) {
		given := m.snapshot.Verdict(left.Row)
		if doubt := doubtOf(q, given, left); doubt > 0 {
			// Without this label the model hardly knows a rare class, so its dissent counts for less.
			support := 1.0
			for _, class := range classesOf(given) {
				support = min(support, 1-1/labels[class])
			}
			suspects = append(suspects, Suspect{left.Image, given, left.Prediction, support * doubt})
		}
	}
	slices.SortFunc(suspects, func(a, b Suspect) int { return cmp.Or(cmp.Compare(b.doubt, a.doubt), cmp.Compare(a.Image, b.Image)) })
	return suspects
}

// doubtOf is positive where the model disagrees with a label, and grows like the log odds against it.
func doubtOf(q *question.Question, given question.Verdict, left LeftOut) float64 {
	guess, guessed := left.For(q.ID)
	answer, _ := given.Answers.For(q.ID)
	switch {
	case given.Unnameable != left.Unnameable:
		return min(math.Abs(math.Log(left.UnnameableChance/(1-left.UnnameableChance))), maxUnnameableDoubt)
	case given.Unnameable || !guessed:
		return 0
	}
	if answer.Class != 0 {
		// The class that was given may be too unlikely to have been ranked.
		guess.Ranked = []question.ClassChance{{Class: q.Resolve(answer.Class), Chance: left.GivenChance}}
	}
	return q.Surprise(guess, answer)
}
