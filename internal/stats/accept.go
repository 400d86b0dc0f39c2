package stats

import (
	"cmp"
	"math"
	"slices"
)

const (
	// acceptRisk bounds the chance that a threshold falls short of its precision.
	acceptRisk = 0.1
	// doubtSlack is how much more doubtful than the trials the accepted rest may be, by chance alone.
	doubtSlack = 1.25
)

// Guess is a predicted class.
type Guess[C comparable] struct {
	Class      C       `json:"class"`
	Confidence float64 `json:"confidence"`
}

// Trial is a guess for a random image that the model had not learnt from.
type Trial[C comparable] struct {
	Guess[C]
	Right bool `json:"right"`
}

// Evidence is all that thresholds are found from, whatever the precision.
type Evidence[C comparable] struct {
	// Trials are a uniform sample of the images.
	Trials []Trial[C] `json:"trials"`
	// Rest is a uniform sample of the guesses that the thresholds will be applied to.
	Rest []Guess[C] `json:"rest"`
}

// Calibrated returns a copy with its confidences corrected.
func (e Evidence[C]) Calibrated(k Calibration) Evidence[C] {
	e = Evidence[C]{Trials: slices.Clone(e.Trials), Rest: slices.Clone(e.Rest)}
	for i := range e.Trials {
		e.Trials[i].Confidence = k.Confidence(e.Trials[i].Confidence)
	}
	for i := range e.Rest {
		e.Rest[i].Confidence = k.Confidence(e.Rest[i].Confidence)
	}
	return e
}

// Thresholds is Accept on the evidence.
func (e Evidence[C]) Thresholds(precision float64) Thresholds[C] {
	return Accept(e.Trials, e.Rest, precision)
}

// Thresholds say from which confidence a predicted class may be accepted. A
// threshold of +Inf accepts nothing.
type Thresholds[C comparable] struct {
	// Own holds the classes predicted often enough for a promise each.
	Own map[C]float64
	// Shared serves all other classes. Its promise is for them taken together.
	Shared float64
}

// For returns the threshold of a class.
func (t Thresholds[C]) For(class C) float64 {
	if own, ok := t.Own[class]; ok {
		return own
	}
	return t.Shared
}

// Accept finds the lowest thresholds at which accepted predictions reach
// precision, in (0, 1), with 90% confidence each. Frequent classes are tested
// apart, so that an easy majority cannot vouch for the rare classes. Which
// classes those are depends on the predictions alone, never on their being right.
// Rest is a uniform sample of the guesses that the thresholds will be applied to.
func Accept[C comparable](trials []Trial[C], rest []Guess[C], precision float64) Thresholds[C] {
	predicted, enough := map[C]int{}, 2*TrialsNeeded(precision)
	for _, t := range trials {
		predicted[t.Class]++
	}
	threshold := func(inGroup func(C) bool) float64 {
		group := slices.DeleteFunc(slices.Clone(trials), func(t Trial[C]) bool { return !inGroup(t.Class) })
		groupRest := slices.DeleteFunc(slices.Clone(rest), func(g Guess[C]) bool { return !inGroup(g.Class) })
		lowest, doubt := lowestThreshold(group, precision)
		return max(lowest, thresholdForDoubt(groupRest, max(doubtSlack*doubt, (1-precision)/2)))
	}
	thresholds := Thresholds[C]{Own: map[C]float64{}, Shared: threshold(func(c C) bool { return predicted[c] < enough })}
	for class, n := range predicted {
		if n >= enough {
			thresholds.Own[class] = threshold(func(c C) bool { return c == class })
		}
	}
	return thresholds
}

// TrialsNeeded is the fewest trials, all right, that can certify precision.
func TrialsNeeded(precision float64) int {
	var evidence evidenceBelow
	n := 0
	for ; evidence.log() < -math.Log(acceptRisk); n++ {
		evidence.add(0, 1-precision)
	}
	return n
}

// lowestThreshold walks down the confidences with the sequential test, which
// holds at every depth at once, so the deepest pass may be taken. It also returns
// the mean doubt, 1 − confidence, of the trials that the threshold accepts.
func lowestThreshold[C comparable](trials []Trial[C], precision float64) (threshold, doubt float64) {
	slices.SortFunc(trials, func(a, b Trial[C]) int { return cmp.Compare(b.Confidence, a.Confidence) })
	threshold = math.Inf(1)
	var evidence evidenceBelow
	var doubts float64
	for i, t := range trials {
		loss := 1.0
		if t.Right {
			loss = 0
		}
		evidence.add(loss, 1-precision)
		doubts += 1 - t.Confidence
		tied := i+1 < len(trials) && trials[i+1].Confidence == t.Confidence
		if !tied && evidence.log() >= -math.Log(acceptRisk) {
			threshold, doubt = t.Confidence, doubts/float64(i+1)
		}
	}
	return threshold, doubt
}

// thresholdForDoubt is the lowest threshold at which the accepted guesses have a mean doubt
// within limit. The trials vouch for a mix of easy and hard images, and once people have
// confirmed the easy ones in bulk, the same threshold would accept a harder mix.
func thresholdForDoubt[C comparable](guesses []Guess[C], limit float64) float64 {
	slices.SortFunc(guesses, func(a, b Guess[C]) int { return cmp.Compare(b.Confidence, a.Confidence) })
	var doubts float64
	for i, g := range guesses {
		if doubts += 1 - g.Confidence; doubts <= limit*float64(i+1) {
			continue
		}
		if i == 0 {
			return math.Inf(1)
		}
		return math.Nextafter(g.Confidence, 2)
	}
	return 0
}
