package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// rankedClasses is the length of Guess.Ranked.
const rankedClasses = 5

func init() {
	headKinds[question.Classes] = headKind{
		newHead:   func(qs question.Questions) head { return &classesHead{question: &qs[0]} },
		sentences: classSentences,
		goal:      al.Goal{Classes: true},
		belief:    belief{smoothed: 1.8, whitened: 0.6, summary: 0.05, noise: 0.05, spread: 0.5},
	}
}

// classesHead has an output for each class that has been seen or has a name: one against all the others.
type classesHead struct {
	question *question.Question
	// Classes names the outputs, in the order first seen.
	Classes []question.ClassID `json:"classes"`
	Curve   confidenceCurve    `json:"curve"`
}

func (h *classesHead) width(examples []Example) int {
	for _, e := range examples {
		if class := h.class(e.Verdict); class != 0 && !slices.Contains(h.Classes, class) {
			h.Classes = append(h.Classes, class)
		}
	}
	return len(h.Classes)
}

func (h *classesHead) setTargets(y targets, verdict question.Verdict) bool {
	class := h.class(verdict)
	if class != 0 {
		y.answers()[slices.Index(h.Classes, class)] = 1
	} else if !verdict.Unnameable {
		// Unnameable competes with the classes, so it learns from the same items as they do.
		setMissing(y[al.Unnameable:])
	}
	return class != 0
}

// class returns the live class that a verdict gives, or 0. One added since the fit stands for itself.
func (h *classesHead) class(verdict question.Verdict) question.ClassID {
	answer, ok := verdict.Answers.For(h.question.ID)
	if !ok || answer.CantTell {
		return 0
	}
	if live := h.question.Resolve(answer.Class); live != 0 {
		return live
	}
	return answer.Class
}

func (h *classesHead) calibrate(labels func() []leftOutLabel) { h.calibrateBy(h, labels()) }

func (h *classesHead) appendGuesses(guesses []question.Guess, o outputs) []question.Guess {
	return h.appendGuessBy(h, guesses, o)
}

func (h *classesHead) chanceOf(label leftOutLabel) float64 { return h.chanceBy(h, label) }

// classReader reads outputs in terms of a classesHead's classes.
type classReader interface {
	// means returns each class's mean, one against all the others.
	means(o outputs) []float32
	// given returns the position of the class that targets stand for, or -1.
	given(y targets) int
}

func (*classesHead) given(y targets) int { return slices.Index(y.answers(), 1) }

func (h *classesHead) calibrateBy(r classReader, labels []leftOutLabel) {
	var leads, right []float64
	for _, label := range labels {
		if given := r.given(label.targets); given >= 0 {
			class, lead := leader(r.means(label.outputs))
			leads = append(leads, lead)
			right = append(right, float64(indicator(class == given)))
		}
	}
	h.Curve = fitConfidence(leads, right)
}

func (h *classesHead) appendGuessBy(r classReader, guesses []question.Guess, o outputs) []question.Guess {
	if len(h.Classes) == 0 {
		return guesses
	}
	means := r.means(o)
	chances := h.Curve.chances(means, o.labels())
	best := al.Best(means, rankedClasses, 0, al.Any)
	ranked := make([]question.ClassChance, len(best))
	for k, c := range best {
		ranked[k] = question.ClassChance{Class: h.Classes[c], Chance: float64(chances[c])}
	}
	return append(guesses, question.Guess{
		Answer:     question.Answer{Question: h.question.ID, Class: ranked[0].Class},
		Confidence: ranked[0].Chance,
		Ranked:     ranked,
	})
}

func (h *classesHead) nameable(o outputs) (strongest float32) {
	for c := range h.Classes {
		strongest = max(strongest, o.mean(c))
	}
	return strongest
}

func (h *classesHead) chanceBy(r classReader, label leftOutLabel) float64 {
	given := r.given(label.targets)
	if given < 0 {
		return 1
	}
	return float64(h.Curve.chances(r.means(label.outputs), label.labels())[given])
}

func (h *classesHead) valid() bool {
	unknown := func(class question.ClassID) bool { return h.question.Resolve(class) == 0 }
	return !slices.ContainsFunc(h.Classes, unknown) && finite(h.Curve[:]...)
}

func (h *classesHead) clone() head { return new(*h) }

func (h *classesHead) means(o outputs) []float32 {
	means := make([]float32, len(h.Classes))
	for c := range means {
		means[c] = o.mean(c)
	}
	return means
}
