package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

const (
	// tuningLabels is the most labels from which hyperparameters are chosen.
	tuningLabels = 400
	// Smoothing stands in for labels, so its weight passes to the unsmoothed token as they grow: half of it by handoverLabels.
	handoverLabels = 1000
	// separateSliders is the most sliders that get a kernel each. More share one.
	separateSliders = 4
	// negligibleRelevance is the share below which a block is left out.
	negligibleRelevance = 0.005
)

// belief is the prior over a kind of question's hyperparameters: medians, and the spread of their logarithms.
type belief struct{ smoothed, whitened, summary, noise, spread float64 }

var (
	classBelief      = belief{smoothed: 1.8, whitened: 0.6, summary: 0.05, noise: 0.05, spread: 0.5}
	continuousBelief = belief{smoothed: 0.2, whitened: 0.2, summary: 0.05, noise: 0.02, spread: 1.5}
)

// tunedRecipes is chooseRecipes for the auto model.
func tunedRecipes(ctx context.Context, pool *Pool, group question.Questions, examples []Example) []*recipe {
	if len(group) > separateSliders {
		return slices.Repeat([]*recipe{tunedRecipe(ctx, pool, group, examples)}, len(group))
	}
	recipes := make([]*recipe, len(group))
	for i := range group {
		recipes[i] = tunedRecipe(ctx, pool, group[i:i+1], examples)
	}
	return recipes
}

func tunedRecipe(ctx context.Context, pool *Pool, questions question.Questions, examples []Example) *recipe {
	trial, prior := &task{questions: questions}, continuousBelief
	if trial.kind() == question.Classes {
		prior = classBelief
	}
	typical := al.Hyperparameters{Relevance: slices.Repeat([]float64{prior.summary}, len(pool.blocks)), Noise: prior.noise}
	examples = trial.relevant(examples)
	handedOver := prior.smoothed * float64(len(examples)) / float64(len(examples)+handoverLabels)
	typical.Relevance[smoothedBlock], typical.Relevance[whitenedBlock] = prior.smoothed-handedOver, prior.whitened+handedOver
	h := al.Tune(ctx, typical, prior.spread, evidenceFor(trial, pool.blocks, examples)...)
	return &recipe{
		features: sideBySide(pool.blocks, h.Relevance),
		kernel:   al.RBF{Gamma: float32(floats.Sum(h.Relevance))},
		noise:    float32(h.Noise),
	}
}

// evidenceFor returns what the kernel must explain: the answers, and which images got none.
func evidenceFor(trial *task, blocks []features, examples []Example) []al.Evidence {
	var some []Example
	for _, i := range al.Sample(len(examples), tuningLabels, 0) {
		some = append(some, examples[i])
	}
	y := trial.targets(some)
	x := make([]al.Matrix, len(blocks))
	for b, block := range blocks {
		x[b] = block(rowsOf(some))
	}
	answered := slices.DeleteFunc(al.Sequence(0, y.Rows), func(i int) bool { return y.At(i, al.Refused) == 1 })
	var evidence []al.Evidence
	if len(answered) < y.Rows {
		evidence = append(evidence, al.NewEvidence(x, y.Columns(al.Refused, al.Refused+1)))
	}
	if len(answered) > 0 {
		for b := range x {
			x[b] = x[b].Gather(answered)
		}
		evidence = append(evidence, al.NewEvidence(x, y.Gather(answered).Columns(al.FirstAnswer, y.Cols)))
	}
	return evidence
}

// sideBySide joins the blocks that matter, each scaled by the root of its relevance, at unit length.
func sideBySide(blocks []features, relevance []float64) features {
	least := negligibleRelevance * floats.Sum(relevance)
	return func(rows []int) al.Matrix {
		parts, width := make([]al.Matrix, len(blocks)), 0
		for b, block := range blocks {
			if relevance[b] >= least {
				parts[b] = block(rows)
				width += parts[b].Cols
			}
		}
		x := al.NewMatrix(len(rows), width)
		for i := range rows {
			rest := x.Row(i)
			for b, part := range parts {
				if part.Cols > 0 {
					simd.Scale(rest[:part.Cols], float32(math.Sqrt(relevance[b])), part.Row(i))
					rest = rest[part.Cols:]
				}
			}
			al.Normalize(x.Row(i))
		}
		return x
	}
}
