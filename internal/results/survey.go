// Package results turns labels and predictions into counts and means with 95% intervals.
//
// It is prediction-powered inference (Angelopoulos et al., 2023): people's answers count as known,
// the model answers for the rest, and the audits measure how far the model's totals are off.
package results

import (
	"labeler/internal/question"
)

const (
	// evenDoubt is the share of the model's doubt that is spread over all classes alike,
	// since the right class may be one that it does not think of.
	evenDoubt = 0.1
	// leastDoubt keeps any mistake from being thought impossible.
	leastDoubt = 1e-3
	// leastChance is the chance below which a class is left to the even spread, which saves memory.
	leastChance = 1e-3
)

// Observation is what is known of one image.
type Observation struct {
	Image question.ImageID
	Draw  float64
	Label question.Verdict
	// Known says that the question needs no further answer, and Audit that the answer was given blind.
	Known, Audit bool
	// Prediction comes from a model that has not learnt the image. It is needed for audits and for images
	// that are not known. Unseen says that there is none, for want of features.
	Prediction question.Prediction
	Unseen     bool
}

// Survey holds one question's observations, packed to suit a million images.
type Survey struct {
	question *question.Question
	// classes are the question's live ones, and outcomes their positions, by id.
	classes  []question.Class
	outcomes []int32

	items   []item
	chances []chance
	given   []int32
	// imagined says that some answers are made up, and hold for one class only.
	imagined bool
	// realRareSquare is rareSquare from before any answer was made up.
	realRareSquare float64
}

type item struct {
	image question.ImageID
	draw  float64
	// chances and given are stretches of the survey's slices.
	chances, given stretch
	// floor is the chance of each class that is not predicted, beyond that listed in chances.
	floor float32
	// answerable is the chance that the image has an answer, as opposed to being unnameable.
	answerable float32
	// These are a slider's label, prediction and standard deviation.
	value, guess float64
	sd           float32

	known, answered, audit, unseen bool
}

type stretch struct{ from, to int32 }

// chance is how likely a class is for an image, and whether the model gives it as its answer.
type chance struct {
	outcome   int32
	p         float32
	predicted bool
}

// Countable reports whether a question has results. Landmarks have none.
func Countable(q *question.Question) bool { return q.Traits().HasClasses || q.Traits().HasRange }

// NewSurvey returns an empty survey of a countable question, with room for so many images.
func NewSurvey(q *question.Question, images int) *Survey {
	s := &Survey{question: q, classes: q.LiveClasses(), outcomes: make([]int32, len(q.Classes)+1), items: make([]item, 0, images)}
	for position, class := range s.classes {
		s.outcomes[class.ID] = int32(position)
	}
	return s
}

// Add appends an image.
func (s *Survey) Add(o Observation) {
	it := item{image: o.Image, draw: o.Draw, known: o.Known, audit: o.Known && o.Audit && !o.Unseen, unseen: o.Unseen}
	if answer, ok := o.Label.Answers.For(s.question.ID); ok && o.Known && !answer.CantTell {
		it.answered = true
		it.value = answer.Value
		it.given.from = int32(len(s.given))
		for _, class := range answer.Classes() {
			s.given = append(s.given, s.outcomeOf(class))
		}
		it.given.to = int32(len(s.given))
	}
	if !it.known || it.audit {
		s.addPrediction(&it, o.Prediction)
	}
	s.items = append(s.items, it)
}

func (s *Survey) outcomeOf(class question.ClassID) int32 {
	return s.outcomes[s.question.Resolve(class)]
}

func (s *Survey) addPrediction(it *item, prediction question.Prediction) {
	guess, guessed := prediction.For(s.question.ID)
	var answerable float64
	if guessed {
		answerable = 1 - prediction.UnnameableChance
	}
	it.answerable = float32(answerable)
	it.guess = guess.Value
	it.sd = float32(guess.SD)

	it.chances.from = int32(len(s.chances))
	unlisted := answerable
	for _, ranked := range guess.Ranked {
		predicted := guess.Has(ranked.Class) && !prediction.Unnameable
		p := answerable * min(ranked.Chance, 1-leastDoubt)
		if !predicted {
			p *= 1 - evenDoubt
		}
		if predicted || p >= leastChance {
			s.chances = append(s.chances, chance{outcome: s.outcomeOf(ranked.Class), p: float32(p), predicted: predicted})
			unlisted -= p
		}
	}
	it.chances.to = int32(len(s.chances))
	it.floor = leastDoubt
	if s.question.Traits().OneClass {
		it.floor = float32(max(unlisted, evenDoubt*leastDoubt) / float64(max(1, len(s.classes)-1)))
	}
}

func (s *Survey) chancesOf(it *item) []chance { return s.chances[it.chances.from:it.chances.to] }
func (s *Survey) givenTo(it *item) []int32    { return s.given[it.given.from:it.given.to] }

// chanceOf returns an image's chance of one class, and whether that class is predicted.
func (s *Survey) chanceOf(it *item, outcome int32) (p float64, predicted bool) {
	for _, c := range s.chancesOf(it) {
		if c.outcome == outcome && c.predicted {
			return float64(c.p), true
		}
		if c.outcome == outcome {
			return float64(c.p + it.floor), false
		}
	}
	return float64(it.floor), false
}
