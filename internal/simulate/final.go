package simulate

import (
	"math"

	"labeler/internal/question"
)

// Predictions with a confidence in this range count as "about 90%".
const (
	lowConfidence  = 0.85
	highConfidence = 0.95
)

// interval90 is the half-width, in standard deviations, of a normal 90% interval.
const interval90 = 1.6449

// Final describes the predictions after the last query, pooled over the repeats.
// A share is nil where it has no cases.
type Final struct {
	// RightAt90 is the share that is right among classes predicted with 85 to 95% confidence.
	RightAt90 *float64 `json:"right_at_90,omitempty"`
	// Covered90 is the share of slider values inside their 90% interval.
	Covered90 *float64 `json:"covered_90,omitempty"`
	// UnnameableFlagged and NameableFlagged are the shares predicted unnameable, among
	// the unlabelled images that are and that are not.
	UnnameableFlagged *float64 `json:"unnameable_flagged,omitempty"`
	NameableFlagged   *float64 `json:"nameable_flagged,omitempty"`
	// Recall is by question and class.
	Recall map[string]map[string]float64 `json:"recall,omitempty"`
}

type finalTallies struct {
	rightAt90, covered90               tally
	unnameableFlagged, nameableFlagged tally
	mistakes                           map[question.QuestionID][]tally
}

func (f *finalTallies) countAnswers(questions question.Questions, s scored) {
	f.mistakes = map[question.QuestionID][]tally{}
	for i := range questions {
		q := &questions[i]
		traits := q.Traits()
		if traits.HasClasses {
			f.mistakes[q.ID] = mistakesByClass(q, s)
		}
		s.each(q, func(truth question.Answer, guess question.Guess) {
			if traits.HasRange {
				f.covered90.count(math.Abs(guess.Value-truth.Value) <= interval90*guess.SD)
			} else if guess.Confidence >= lowConfidence && guess.Confidence <= highConfidence {
				f.rightAt90.count(q.Right(guess.Answer, truth))
			}
		})
	}
}

func (f *finalTallies) countFlags(s scored) {
	for i, truth := range s.truth {
		if truth.Unnameable {
			f.unnameableFlagged.count(s.given[i].Unnameable)
		} else {
			f.nameableFlagged.count(s.given[i].Unnameable)
		}
	}
}

func poolFinals(questions question.Questions, traces []trace) Final {
	pooled := func(of func(finalTallies) tally) *float64 {
		var sum tally
		for _, t := range traces {
			sum.hits += of(t.final).hits
			sum.tries += of(t.final).tries
		}
		if sum.tries == 0 {
			return nil
		}
		return new(sum.share())
	}
	final := Final{
		RightAt90:         pooled(func(f finalTallies) tally { return f.rightAt90 }),
		Covered90:         pooled(func(f finalTallies) tally { return f.covered90 }),
		UnnameableFlagged: pooled(func(f finalTallies) tally { return f.unnameableFlagged }),
		NameableFlagged:   pooled(func(f finalTallies) tally { return f.nameableFlagged }),
		Recall:            map[string]map[string]float64{},
	}
	for _, q := range questions {
		recall := map[string]float64{}
		for c, class := range q.Classes {
			if wrong := pooled(func(f finalTallies) tally { return f.mistakes[q.ID][c] }); wrong != nil {
				recall[class.Name] = 1 - *wrong
				final.Recall[q.Name] = recall
			}
		}
	}
	return final
}
