package model

import (
	"math"
	"slices"

	"labeler/internal/al"
	"labeler/internal/simd"
)

const (
	// mostNames bounds the classes that get an output before they have an example.
	mostNames = 500
	// nameSpread is how far the belief in one name may stray from that in all of a question's.
	nameSpread = 0.25
	// usualClassVariance is σ² for all of a question's classes together.
	usualClassVariance = 0.5
)

var classTrust = al.Trust{Mean: 0.7, Spread: 0.3}

// adapt gives each name an output: of very many, those that claim the most of the sample.
func (h *classesHead) adapt(plain al.Scores, sample al.Matrix, pull float32) al.Scores {
	live := h.question.LiveClasses()
	kept := al.Sequence(0, len(live))
	if len(live) > mostNames {
		claimed := make([]float32, len(live))
		chances := plain.Chances(sample)
		for i := range chances.Rows {
			simd.Axpy(1, chances.Row(i), claimed)
		}
		kept = slices.Sorted(slices.Values(al.Best(claimed, mostNames, 0, al.Any)))
	}
	for _, i := range kept {
		h.Classes = append(h.Classes, live[i].ID)
	}
	return al.Scores{Weights: plain.Weights.Gather(kept), Biases: plain.Biases[:len(kept)]}.Clustered(sample, pull)
}

func (*classesHead) hint(hints, scores []float32) {
	al.Softmax(scores)
	copy(hints, scores)
}

func (h *classesHead) reads(scores, hints int) bool {
	return scores == hints && hints <= len(h.Classes)
}

func (*classesHead) believe(trial hintTrial) []float32 {
	all := al.Together(trial.supports)
	variance := all.Variance(usualClassVariance)
	shared := al.Trust{Mean: classTrust.Given(all, variance), Spread: nameSpread}
	meaningful := chanceOfMeaning(trial)
	belief := make([]float32, len(trial.supports))
	for class, support := range trial.supports {
		belief[class] = clampBelief(meaningful * shared.Given(support, variance))
	}
	return belief
}

// chanceOfMeaning is the posterior chance that the names say anything at all, as codes do not. If they do, a
// share of the answers is drawn from their hints. The others, or else all, are drawn blindly. A handful of labels settles it.
func chanceOfMeaning(trial hintTrial) float64 {
	const priorOdds = 9
	shares := []float64{0.6, 0.9}
	var odds float64
	for _, share := range shares {
		var logRatio float64
		for i := range trial.targets.Rows {
			hinted := float64(simd.Dot(trial.targets.Row(i), trial.hints.Row(i)))
			logRatio += math.Log(1 - share + share*hinted*float64(trial.hints.Cols))
		}
		odds += priorOdds * math.Exp(logRatio) / float64(len(shares))
	}
	return 1 - 1/(1+odds)
}
