package model

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/al"
	"labeler/internal/foreground"
	"labeler/internal/question"
)

const (
	// tuningLabels is the most labels from which hyperparameters are chosen.
	tuningLabels = 400
	// Smoothing stands in for labels, so its weight passes to the unsmoothed token as they grow: half of it by handoverLabels.
	handoverLabels = 1000
	// plainRelevance is that of the plain blocks, against the smoothed and whitened ones that they replace.
	plainRelevance = 0.6
	// separateKernels is the most questions of a group that get a kernel each. More share one.
	separateKernels = 4
	// negligibleRelevance is the share below which a block is left out.
	negligibleRelevance = 0.005
)

// autoBlocks lists the blocks among which auto's kernel weighs, with their median relevances.
func autoBlocks(pool *Pool, prior belief, labels int) (blocks []blockID, typical al.Hyperparameters) {
	typical.Noise = prior.noise
	add := func(id blockID, relevance float64) {
		blocks = append(blocks, id)
		typical.Relevance = append(typical.Relevance, relevance)
	}
	tokens := []string{pool.token(centred).View}
	if words, ok := pool.wordsView(); ok {
		tokens = append(tokens, words.Name)
	}
	handedOver := prior.smoothed * float64(labels) / float64(labels+handoverLabels)
	for _, view := range tokens {
		add(blockID{smoothed, view}, prior.smoothed-handedOver)
		add(blockID{whitened, view}, prior.whitened+handedOver)
	}
	for _, view := range pool.views {
		if !isOptional(view.Name) {
			add(blockID{summary, view.Name}, prior.summary)
		}
	}
	for _, plain := range pool.plainBlocks() {
		add(plain.ID, plain.Relevance*plainRelevance*(prior.smoothed+prior.whitened))
	}
	return blocks, typical
}

// belief is the prior over a kind of question's hyperparameters: medians, and the spread of their logarithms.
type belief struct{ smoothed, whitened, summary, noise, spread float64 }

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
	blocks, typical := autoBlocks(pool, prior, len(examples))
	balance := func(evidence ...al.Evidence) al.Hyperparameters {
		return wordsShare(pool, blocks).Balance(ctx, plainShare(pool, blocks, prior).Balance(ctx, typical, evidence...), evidence...)
	}
	// The kernel is to explain what the names leave over.
	trial.readNames(ctx, pool)
	trial.weighNames(pool, recipeOf(blocks, balance()), examples)
	evidence := evidenceFor(trial, pool, blocks, examples)
	return recipeOf(blocks, al.Tune(ctx, balance(evidence...), prior.spread, evidence...))
}

// plainShare is the prior over how much of the first encoder's part goes to the plain blocks. Whitening and smoothing
// take neighbours to share their answers. A fixed camera's share their light and weather instead, and the labels tell.
func plainShare(pool *Pool, blocks []blockID, prior belief) al.Share {
	const (
		usual          = 0.2
		ofFixedCameras = 0.95
		negligible     = 0.25
	)
	// Where the blocks' own prior is loose, they give way by themselves.
	spread := 1.5 / prior.spread
	share := al.Share{Usual: usual + (ofFixedCameras-usual)*pool.presence()[foreground.View], Spread: spread, Negligible: negligible}
	for _, id := range blocks {
		share.First = append(share.First, id == pool.token(smoothed) || id == pool.token(whitened))
		share.Second = append(share.Second, id.Step == centred || isOptional(id.View))
	}
	return share
}

// wordsShare is the prior over how much of the kernel goes to the second encoder. It is empty without one.
func wordsShare(pool *Pool, blocks []blockID) al.Share {
	const (
		// The median share runs from least to most with the view's clarity.
		least  = 0.1
		most   = 0.6
		spread = 2.5
	)
	words, ok := pool.wordsView()
	if !ok {
		return al.Share{}
	}
	share := al.Share{Usual: (least + (most-least)*pool.clarity()) * pool.arrived(words), Spread: spread}
	for _, id := range blocks {
		share.First = append(share.First, id.View != words.Name)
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
