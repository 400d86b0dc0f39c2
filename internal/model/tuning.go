package model

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/al"
	"labeler/internal/question"
)

const (
	// tuningLabels is the most labels from which hyperparameters are chosen.
	tuningLabels = 400
	// Smoothing stands in for labels, so its weight passes to the unsmoothed token as they grow: half of it by handoverLabels.
	handoverLabels = 1000
	// separateKernels is the most questions of a group that get a kernel each. More share one.
	separateKernels = 4
	// negligibleRelevance is the share below which a block is left out.
	negligibleRelevance = 0.005
)

// autoBlocks lists the blocks among which auto's kernel weighs.
func autoBlocks(pool *Pool) []blockID {
	blocks := []blockID{pool.token(smoothed), pool.token(whitened)}
	if words, ok := pool.wordsView(); ok {
		blocks = append(blocks, blockID{smoothed, words.Name}, blockID{whitened, words.Name})
	}
	for _, view := range pool.views {
		blocks = append(blocks, blockID{summary, view.Name})
	}
	return blocks
}

// belief is the prior over a kind of question's hyperparameters: medians, and the spread of their logarithms.
type belief struct{ smoothed, whitened, summary, noise, spread float64 }

// relevance is the median relevance of a block, for a question that has so many labels.
func (b belief) relevance(id blockID, labels int) float64 {
	handedOver := b.smoothed * float64(labels) / float64(labels+handoverLabels)
	switch id.Step {
	case smoothed:
		return b.smoothed - handedOver
	case whitened:
		return b.whitened + handedOver
	default:
		return b.summary
	}
}

// tunedRecipes is chooseRecipes for the auto model.
func tunedRecipes(ctx context.Context, pool *Pool, group question.Questions, examples []Example) []*recipe {
	if len(group) > separateKernels {
		return slices.Repeat([]*recipe{tunedRecipe(ctx, pool, group, examples)}, len(group))
	}
	recipes := make([]*recipe, len(group))
	for i := range group {
		recipes[i] = tunedRecipe(ctx, pool, group[i:i+1], examples)
	}
	return recipes
}

func tunedRecipe(ctx context.Context, pool *Pool, questions question.Questions, examples []Example) *recipe {
	trial := newTask(questions[0].Kind, questions, nil)
	examples = trial.relevant(examples)
	prior := trial.kind().belief
	blocks := autoBlocks(pool)
	typical := al.Hyperparameters{Noise: prior.noise}
	for _, id := range blocks {
		typical.Relevance = append(typical.Relevance, prior.relevance(id, len(examples)))
	}
	share := wordsShare(pool, blocks)
	// The kernel is to explain what the names leave over.
	trial.readNames(ctx, pool)
	trial.weighNames(pool, recipeOf(blocks, share.Balance(ctx, typical)), examples)
	evidence := evidenceFor(trial, pool, blocks, examples)
	return recipeOf(blocks, al.Tune(ctx, share.Balance(ctx, typical, evidence...), prior.spread, evidence...))
}

// wordsShare is the prior over how much of the kernel goes to the second encoder. It is empty without one.
func wordsShare(pool *Pool, blocks []blockID) al.Share {
	const (
		usual  = 0.6
		spread = 2.5
	)
	words, ok := pool.wordsView()
	if !ok {
		return al.Share{}
	}
	share := al.Share{Usual: usual * pool.arrived(words), Spread: spread}
	for _, id := range blocks {
		share.Second = append(share.Second, id.View == words.Name)
	}
	return share
}

func recipeOf(blocks []blockID, tuned al.Hyperparameters) *recipe {
	total := floats.Sum(tuned.Relevance)
	r := &recipe{kernel: al.RBF{Gamma: float32(total)}, noise: float32(tuned.Noise)}
	for i, relevance := range tuned.Relevance {
		if relevance >= negligibleRelevance*total {
			r.features = append(r.features, weightedBlock{blocks[i], relevance})
		}
	}
	return r
}

func tuningSample(examples []Example) (some []Example) {
	for _, i := range al.Sample(len(examples), tuningLabels, 0) {
		some = append(some, examples[i])
	}
	return some
}

func answeredRows(y al.Matrix) []int {
	return slices.DeleteFunc(al.Sequence(0, y.Rows), func(i int) bool { return y.At(i, al.Refused) == 1 })
}

// evidenceFor returns what the kernel must explain: the answers, and which items got none.
func evidenceFor(trial *task, pool *Pool, blocks []blockID, examples []Example) []al.Evidence {
	some := tuningSample(examples)
	y := trial.targets(some)
	addRows(y, -1, trial.priorMean(pool.batch(rowsOf(some))))
	x := make([]al.Matrix, len(blocks))
	for b, id := range blocks {
		x[b] = pool.values(id, rowsOf(some))
	}
	answered := answeredRows(y)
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
