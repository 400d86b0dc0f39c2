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
func (p *Project) Examples(q *question.Question) (examples []Example) {
	p.ReadLedger(func(l *ledger.Ledger) {
		if q.Kind != question.Landmarks {
			examples = oldestAnswers(l, q)
		}
	})
	if q.Kind == question.Slider {
		return spread(examples)
	}
	return examples
}

func oldestAnswers(l *ledger.Ledger, q *question.Question) (examples []Example) {
	taken, ofClass := map[question.ImageID]bool{}, make([]int, len(q.Classes)+1)
	for _, label := range l.Log() {
		consensus := l.Consensus(label.Image)
		answer, answered := consensus.Answers.For(q.ID)
		class := q.Resolve(answer.Class)
		full := q.Kind == question.Classes && (class == 0 || ofClass[class] == examplesEach)
		if !answered || answer.CantTell || full || taken[label.Image] {
			continue
		}
		taken[label.Image] = true
		ofClass[class]++
		if examples = append(examples, Example{label.Image, answer}); len(examples) == maxExamples {
			break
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
	low, high := slices.MinFunc(examples, byValue).Value, slices.MaxFunc(examples, byValue).Value
	for i := range examplesEach {
		target := low + (high-low)*float64(i)/(examplesEach-1)
		picked = append(picked, slices.MinFunc(examples, func(a, b Example) int {
			return cmp.Compare(math.Abs(a.Value-target), math.Abs(b.Value-target))
		}))
	}
	return slices.CompactFunc(picked, func(a, b Example) bool { return a.Value == b.Value })
}
