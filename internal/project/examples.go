package project

import (
	"cmp"
	"math"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

const (
	// examplesEach is how many images stand for a class, or along a slider.
	examplesEach = 5
	// maxExamples bounds a question's examples, and the labels searched for a slider's.
	maxExamples = 2000
)

// Example is a labelled image that shows annotators what an answer looks like.
type Example struct {
	Image question.ImageID
	question.Answer
}

// Examples returns a few images of each class, or spread along a slider in rising order.
// They come from the oldest labels that still stand, so that they seldom change.
func (s *state) Examples(q *question.Question) (examples []Example) {
	traits := q.Traits()
	if !traits.HasClasses && !traits.HasRange {
		return nil
	}
	examples = s.oldestAnswers(q)
	if traits.HasRange {
		return spread(examples)
	}
	return examples
}

// oldestAnswers gives an image once for each class in its answer that still lacks examples, or once for its value.
func (s *state) oldestAnswers(q *question.Question) (examples []Example) {
	var log []question.Label
	s.ReadLedger(func(l *ledger.Ledger) { log = l.Log() })
	taken := map[question.ImageID]bool{}
	ofClass := map[question.ClassID]int{}
	for i := range log {
		label := &log[i]
		if label.Purpose.IsMark() {
			continue
		}
		var answer question.Answer
		var answered bool
		s.ReadLedger(func(l *ledger.Ledger) { answer, answered = l.Consensus(label.Image).Answers.For(q.ID) })
		if !answered || answer.CantTell || taken[label.Image] {
			continue
		}
		before := len(examples)
		if q.Traits().HasRange {
			examples = append(examples, Example{label.Image, answer})
		}
		for _, class := range q.Current(answer).Classes() {
			if ofClass[class] < examplesEach {
				ofClass[class]++
				examples = append(examples, Example{label.Image, question.Answer{Question: q.ID, Class: class}})
			}
		}
		if len(examples) >= maxExamples {
			break
		}
		if len(examples) > before {
			taken[label.Image] = true
		}
	}
	return examples
}

// spread picks the examples nearest to evenly spaced values, from the lowest answer to the highest.
func spread(examples []Example) (picked []Example) {
	if len(examples) == 0 {
		return nil
	}
	byValue := func(a, b Example) int { return cmp.Compare(a.Value, b.Value) }
	low := slices.MinFunc(examples, byValue).Value
	high := slices.MaxFunc(examples, byValue).Value
	for i := range examplesEach {
		target := low + (high-low)*float64(i)/(examplesEach-1)
		picked = append(picked, slices.MinFunc(examples, func(a, b Example) int {
			return cmp.Compare(math.Abs(a.Value-target), math.Abs(b.Value-target))
		}))
	}
	return slices.CompactFunc(picked, func(a, b Example) bool { return a.Value == b.Value })
}
