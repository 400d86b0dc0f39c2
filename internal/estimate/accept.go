package estimate

import (
	"cmp"
	"math"
	"slices"
)

// acceptRisk bounds the chance that a threshold falls short of its precision.
const acceptRisk = 0.1

// Trial is a prediction for a random image that the model had not learnt from.
type Trial[C comparable] struct {
	Class      C
	Confidence float64
	Right      bool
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
func Accept[C comparable](trials []Trial[C], precision float64) Thresholds[C] {
	byClass := map[C][]Trial[C]{}
	for _, t := range trials {
		byClass[t.Class] = append(byClass[t.Class], t)
	}
	thresholds := Thresholds[C]{Own: map[C]float64{}}
	enough := 2 * TrialsNeeded(precision)
	var rest []Trial[C]
	for class, group := range byClass {
		if len(group) >= enough {
			thresholds.Own[class] = lowestThreshold(group, precision)
		} else {
			rest = append(rest, group...)
		}
	}
	thresholds.Shared = lowestThreshold(rest, precision)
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
// holds at every depth at once, so the deepest pass may be taken.
func lowestThreshold[C comparable](trials []Trial[C], precision float64) float64 {
	slices.SortFunc(trials, func(a, b Trial[C]) int { return cmp.Compare(b.Confidence, a.Confidence) })
	threshold := math.Inf(1)
	var evidence evidenceBelow
	for i, t := range trials {
		loss := 1.0
		if t.Right {
			loss = 0
		}
		evidence.add(loss, 1-precision)
		tied := i+1 < len(trials) && trials[i+1].Confidence == t.Confidence
		if !tied && evidence.log() >= -math.Log(acceptRisk) {
			threshold = t.Confidence
		}
	}
	return threshold
}
