package model

import (
	"labeler/internal/al"
	"labeler/internal/question"
)

// head translates between one kind of question and the outputs of a Gaussian process:
// answers into targets, and posteriors into guesses. Its exported fields are what a saved model keeps.
type head interface {
	// width returns the number of answer outputs, having added any that the examples call for.
	width(examples []Example) int
	// setTargets fills in a verdict's targets, and reports whether it gave any answer.
	setTargets(y targets, verdict question.Verdict) (answered bool)
	// calibrate makes the guesses' certainty hold for the latest labels, each left out in turn.
	calibrate(labels func() []leftOutLabel)
	// appendGuesses adds a guess for each question that has an answer to learn from.
	appendGuesses(guesses []question.Guess, o outputs) []question.Guess
	// nameable is the strength of the answer that competes with the unnameable output.
	nameable(o outputs) float32
	// chanceOf is the chance of a label's answer, or 1 where an answer has none.
	chanceOf(label leftOutLabel) float64
	// valid reports whether the exported fields, as read from a file, are fit to predict with.
	valid() bool
	// clone returns a copy that later calls of width leave alone.
	clone() head
}

// headKind is how one kind of question is learnt.
type headKind struct {
	newHead func(question.Questions) head
	// goal tells the strategies what the outputs mean.
	goal   al.Goal
	belief belief
	// sentences puts a question into words, for a kind whose head is a namedHead.
	sentences func(*question.Question) []string
	// shared lets questions that were asked of the same items share a head.
	shared bool
	// readsVariance says that guesses need the posterior's variances, which cost more than its means.
	readsVariance bool
}

// headKinds is filled by each head's own file.
var headKinds = map[question.Kind]headKind{}

// targets is one example's target for every output. Each starts at 0.
type targets []float32

// answers returns the targets of the head's own outputs.
func (y targets) answers() []float32 { return y[al.FirstAnswer:] }

// outputs is a task's posterior at one item. Its methods number the head's own outputs from 0.
type outputs struct {
	task      *task
	posterior *al.Posterior
	item      int
}

// labels returns the number of examples that the task has learnt.
func (o outputs) labels() int { return o.task.labels() }

// taught reports whether any example gave an output a target, or its name a hint.
func (o outputs) taught(answer int) bool {
	return o.task.moments[al.FirstAnswer+answer].Count > 0 || o.task.names != nil && answer < len(o.task.names.Belief)
}

// mean is the posterior mean of an output whose targets are 0 or 1.
func (o outputs) mean(answer int) float32 { return o.posterior.Mean(o.item, al.FirstAnswer+answer) }

// value is the posterior mean of an output, with its targets centred on their mean.
func (o outputs) value(answer int) float64 {
	output := al.FirstAnswer + answer
	return float64(o.posterior.Centred(o.item, output, float32(o.task.level(answer))))
}

// variance leaves out the noise. The head's kind must read variances.
func (o outputs) variance(answer int) float32 {
	if o.task.skipsVariance {
		return 0
	}
	return o.posterior.Variance(o.item, al.FirstAnswer+answer)
}

// unnameable is the mean of the unnameable output, at least 0.
func (o outputs) unnameable() float32 { return max(o.posterior.Mean(o.item, al.Unnameable), 0) }

// notUnnameable is the mean that an output for "anything but unnameable" would have.
func (o outputs) notUnnameable() float32 { return o.posterior.Mean(o.item, al.Ones) - o.unnameable() }

// leftOutLabel is a label's targets, with the outputs that all the other labels give its item.
type leftOutLabel struct {
	outputs
	targets targets
}

func setMissing(y []float32) {
	for i := range y {
		y[i] = al.Missing
	}
}

func indicator(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

// Serves reports whether a model fitted for one version of a question serves another.
// Names and instructions do not matter to it, nor do new classes where an answer gives one.
func Serves(fitted, now question.Question) bool {
	sameClasses := now.Traits().OneClass || len(fitted.Classes) == len(now.Classes)
	return fitted.ID == now.ID && fitted.Kind == now.Kind && sameClasses &&
		fitted.Min == now.Min && fitted.Max == now.Max && len(fitted.Points) == len(now.Points)
}
