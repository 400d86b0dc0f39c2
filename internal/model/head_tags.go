package model

import (
	"cmp"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// The prior over the slope of a tag's log odds against its lead: its mean and standard deviation.
const (
	typicalTagSlope = 6
	tagSlopeSpread  = 1
)

func init() {
	headKinds[question.Tags] = headKind{
		newHead:   func(qs question.Questions) head { return &tagsHead{question: &qs[0]} },
		sentences: classSentences,
		goal:      al.Goal{YesOrNo: true},
		belief:    belief{smoothed: 1.8, whitened: 0.6, summary: 0.05, noise: 0.05, spread: 0.5},
	}
}

// tagsHead has an output for each tag, whose target is 1 where it applies and 0 where it does not.
type tagsHead struct {
	question *question.Question
	// Slope turns a tag's lead into the log odds that it applies.
	Slope float64 `json:"slope"`
}

func (h *tagsHead) width([]Example) int { return len(h.question.Classes) }

func (h *tagsHead) setTargets(y targets, verdict question.Verdict) bool {
	setMissing(y.answers())
	answer, ok := verdict.Answers.For(h.question.ID)
	if !ok || answer.CantTell {
		return false
	}
	answer = h.question.Current(answer)
	for k, tag := range h.question.Classes {
		if answer.Decides(tag.ID) {
			y.answers()[k] = indicator(answer.Has(tag.ID))
		}
	}
	return true
}

// tagLead runs from about −1 where a tag does not apply to 1 where it does.
func tagLead(o outputs, k int) float64 { return 2*o.value(k) - 1 }

// calibrate is a logistic regression of all the tags on their leads, by Newton's method.
func (h *tagsHead) calibrate(labels func() []leftOutLabel) {
	const rounds = 6
	// margins are the leads towards what each label says.
	var margins []float64
	for _, label := range labels() {
		for k, target := range label.targets.answers() {
			if !al.IsMissing(target) && h.question.Classes[k].MergedInto == 0 {
				margins = append(margins, float64(2*target-1)*tagLead(label.outputs, k))
			}
		}
	}
	h.Slope = typicalTagSlope
	for range rounds {
		curvature := 1.0 / (tagSlopeSpread * tagSlopeSpread)
		gradient := (typicalTagSlope - h.Slope) * curvature
		for _, margin := range margins {
			right := stats.Logistic(h.Slope * margin)
			gradient += (1 - right) * margin
			curvature += right * (1 - right) * margin * margin
		}
		// Halving at most keeps the slope positive, and the steps from overshooting.
		h.Slope = max(h.Slope+gradient/curvature, h.Slope/2)
	}
}

// appendGuesses ranks every tag that has been taught. The confidence is the chance that all tags are right.
func (h *tagsHead) appendGuesses(guesses []question.Guess, o outputs) []question.Guess {
	// certain keeps the odds finite.
	const certain = 1 - 1e-6
	guess := question.Guess{Confidence: 1}
	var given []question.ClassID
	for k, tag := range h.question.Classes {
		if tag.MergedInto != 0 {
			continue
		}
		chance := 0.5
		if o.taught(k) {
			chance = min(max(stats.Logistic(h.Slope*tagLead(o, k)), 1-certain), certain)
			guess.Ranked = append(guess.Ranked, question.ClassChance{Class: tag.ID, Chance: chance})
		}
		if chance > 0.5 {
			given = append(given, tag.ID)
		}
		guess.Confidence *= max(chance, 1-chance)
	}
	if len(guess.Ranked) == 0 {
		return guesses
	}
	slices.SortStableFunc(guess.Ranked, func(a, b question.ClassChance) int { return cmp.Compare(b.Chance, a.Chance) })
	guess.Answer = h.question.WithTags(given)
	guess.Confidence = tempered(guess.Confidence, o.labels())
	return append(guesses, guess)
}

func (*tagsHead) nameable(o outputs) float32 { return o.notUnnameable() }

func (*tagsHead) chanceOf(leftOutLabel) float64 { return 1 }

func (h *tagsHead) valid() bool { return finite(h.Slope) }

func (h *tagsHead) clone() head { return new(*h) }
