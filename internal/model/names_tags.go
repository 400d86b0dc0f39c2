package model

import (
	"labeler/internal/al"
	"labeler/internal/simd"
	"labeler/internal/stats"
)

const (
	// tagThreshold is the score above which a tag is thought to apply. SigLIP's own threshold is for
	// whole captions, and a single word seldom reaches it.
	tagThreshold = 8
	// tagSoftness widens the scores over which a hint rises, since that threshold is rough.
	tagSoftness = 2
	// usualTagVariance is σ² for one tag.
	usualTagVariance = 0.1
)

var tagTrust = al.Trust{Mean: 1, Spread: 0.4}

// adapt has a score for every tag. That of a merged one is 0, which hints at nothing.
func (h *tagsHead) adapt(plain al.Scores, _ al.Matrix, _ float32) al.Scores {
	tags := len(h.question.Classes)
	scores := al.Scores{Weights: al.NewMatrix(tags, plain.Weights.Cols), Biases: make([]float32, tags)}
	for i, tag := range h.question.LiveClasses() {
		simd.Scale(scores.Weights.Row(int(tag.ID)-1), 1.0/tagSoftness, plain.Weights.Row(i))
		scores.Biases[tag.ID-1] = -tagThreshold / tagSoftness
	}
	return scores
}

func (*tagsHead) hint(hints, scores []float32) {
	for k, score := range scores {
		hints[k] = float32(stats.Logistic(float64(score))) - middle
	}
}

func (h *tagsHead) reads(scores, hints int) bool {
	return scores == hints && hints == len(h.question.Classes)
}

func (h *tagsHead) believe(trial hintTrial) []float32 {
	belief := make([]float32, len(trial.supports))
	for k, support := range trial.supports {
		if h.question.Classes[k].MergedInto == 0 {
			belief[k] = clampBelief(tagTrust.Given(support, support.Variance(usualTagVariance)))
		}
	}
	return belief
}
