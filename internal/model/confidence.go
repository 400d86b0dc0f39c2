package model

import (
	"math"
	"slices"

	"labeler/internal/simd"
	"labeler/internal/stats"
)

// confidenceCurve is the intercept and slope of the log odds that the leading class is right,
// against its lead over the next. Unlike a softmax, it does not depend on the number of classes.
type confidenceCurve [2]float64

// The prior over the curve: its means and standard deviations. Its slope is steeper than labels
// alone suggest, since a chosen image, once left out, is harder than others with the same lead.
var (
	typicalCurve = confidenceCurve{-0.5, 8}
	curveSpread  = confidenceCurve{0.35, 0.7}
)

// rivalSlope scales the means of the classes that share what the leader leaves.
const rivalSlope = 12

func (c confidenceCurve) at(lead float64) float64 { return stats.Logistic(c[0] + c[1]*lead) }

// leader returns the class with the largest mean, and its lead. A class not yet seen has the mean 0.
func leader(means []float32) (class int, lead float64) {
	var second float32
	class = slices.Index(means, slices.Max(means))
	for c, mean := range means {
		if c != class && mean > second {
			second = mean
		}
	}
	return class, float64(max(means[class]-second, 0))
}

// fitConfidence is a logistic regression of whether the leader was right on its lead, by
// coordinate ascent with the bound p(1 − p) ≤ ¼ on the curvature.
func fitConfidence(leads, right []float64) confidenceCurve {
	const rounds = 100
	curve := typicalCurve
	for step := range rounds * len(curve) {
		k := step % len(curve)
		curvature := 1 / (curveSpread[k] * curveSpread[k])
		slope := (typicalCurve[k] - curve[k]) * curvature
		for i, lead := range leads {
			x := confidenceCurve{1, lead}[k]
			slope += (right[i] - curve.at(lead)) * x
			curvature += x * x / 4
		}
		curve[k] += slope / curvature
	}
	return curve
}

// tempered keeps a few labels from making a confidence high, by the rule of succession. With none,
// nearly every guess would lie at the limit, so they are scaled to it and can still be put in order.
func tempered(confidence float64, labels int) float64 {
	limit := float64(labels+1) / float64(labels+2)
	if labels == 0 {
		return confidence * limit
	}
	return min(confidence, limit)
}

// chances gives the leader its confidence. The other classes, and one not yet seen, share the rest by a softmax.
func (c confidenceCurve) chances(means []float32, labels int) []float32 {
	class, lead := leader(means)
	confidence := float32(tempered(c.at(lead), labels))
	never := float32(math.Inf(-1))
	chances := slices.Repeat([]float32{never}, simd.Padded(len(means)+1))
	simd.Scale(chances[:len(means)], rivalSlope, means)
	chances[class] = never
	chances[len(means)] = 0
	scale := (1 - confidence) / simd.SoftmaxWeights(chances)
	for other := range means {
		chances[other] = min(scale*chances[other], confidence)
	}
	chances[class] = confidence
	return chances[:len(means)]
}
