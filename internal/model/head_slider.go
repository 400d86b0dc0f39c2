package model

import (
	"math"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

const (
	// coverage is that of the interval which is made to hold, and coverageWidth its half-width in standard deviations.
	coverage      = 0.9
	coverageWidth = 1.6449
	// uniformSD is the spread of a slider about which nothing is known, as a share of its range.
	uniformSD = 0.2887
)

var continuousBelief = belief{smoothed: 0.2, whitened: 0.2, summary: 0.05, noise: 0.02, spread: 1.5}

func init() {
	headKinds[question.Slider] = headKind{
		newHead:       func(qs question.Questions) head { return &sliderHead{questions: qs} },
		belief:        continuousBelief,
		sentences:     valueSentences,
		shared:        true,
		readsVariance: true,
	}
}

// sliderHead has an output for each of its sliders, whose targets run from 0 to 1.
type sliderHead struct {
	questions question.Questions
	// Scales holds each slider's factor from √(v+s) to a standard deviation.
	Scales []float64 `json:"scales"`
}

func (h *sliderHead) width([]Example) int { return len(h.questions) }

func (h *sliderHead) setTargets(y targets, verdict question.Verdict) (answered bool) {
	setMissing(y.answers())
	for k := range h.questions {
		q := &h.questions[k]
		if answer, ok := verdict.Answers.For(q.ID); ok && !answer.CantTell {
			y.answers()[k] = float32((answer.Value - q.Min) / sliderSpan(q))
			answered = true
		}
	}
	return answered
}

// calibrate takes the conformal quantile of each slider's standardised errors.
// Until there are enough of them, it errs on the wide side.
func (h *sliderHead) calibrate(labels func() []leftOutLabel) {
	leftOut := labels()
	h.Scales = make([]float64, len(h.questions))
	for k := range h.Scales {
		var errors []float64
		for _, label := range leftOut {
			if target := label.targets.answers()[k]; !al.IsMissing(target) {
				errors = append(errors, math.Abs(float64(target)-label.value(k))/spread(label.outputs, k))
			}
		}
		slices.Sort(errors)
		h.Scales[k] = 2 * uniformSD
		if rank := int(math.Ceil(coverage * float64(len(errors)+1))); rank <= len(errors) {
			h.Scales[k] = errors[rank-1] / coverageWidth
		}
	}
}

func (h *sliderHead) appendGuesses(guesses []question.Guess, o outputs) []question.Guess {
	for k := range h.questions {
		if !o.taught(k) {
			continue
		}
		q := &h.questions[k]
		value := q.Min + sliderSpan(q)*o.value(k)
		if q.Max > q.Min {
			value = min(max(value, q.Min), q.Max)
		}
		guess := question.Guess{Answer: question.Answer{Question: q.ID, Value: value}}
		if !o.task.skipsVariance {
			guess.SD = sliderSpan(q) * (h.Scales[k] * spread(o, k))
		}
		guesses = append(guesses, guess)
	}
	return guesses
}

func (*sliderHead) nameable(o outputs) float32 { return o.notUnnameable() }

func (*sliderHead) chanceOf(leftOutLabel) float64 { return 1 }

func (h *sliderHead) valid() bool { return len(h.Scales) == len(h.questions) && finite(h.Scales...) }

func (h *sliderHead) clone() head { return new(*h) }

// spread is √(v+s).
func spread(o outputs, answer int) float64 {
	return math.Sqrt(float64(o.variance(answer) + o.task.process.Noise()))
}

// sliderSpan is the unit of a slider's targets.
func sliderSpan(q *question.Question) float64 {
	if q.Max > q.Min {
		return q.Max - q.Min
	}
	return 1
}
