package model

import (
	"context"
	"math"
	"slices"
	"strings"

	"labeler/internal/al"
	"labeler/internal/foreground"
	"labeler/internal/question"
	"labeler/internal/simd"
)

const (
	// logitScale turns the cosine of an image and a sentence into a score, as in SigLIP's training.
	logitScale = 117
	// namesRows is the number of items to which the names' scores are adapted.
	namesRows = 4096
	// middle is where the hints of sliders and tags count from.
	middle = 0.5
	// middleLabels is how many labels it takes to move their level as much as a fully believed name holds it.
	middleLabels = 2
	// maxBelief bounds the weight of a hint, either way.
	maxBelief = 100
)

// namedHead is a head whose questions' wording hints at their answers. The hints, each as far as
// the labels bear it out, are the prior mean of its outputs. The process learns what they get wrong.
type namedHead interface {
	// adapt takes the plain scores of the kind's sentences and a sample of the pool's input with its
	// total pull, and returns the scores that hint reads. It comes before any example, and may add outputs.
	adapt(plain al.Scores, sample al.Matrix, pull float32) al.Scores
	// hint sets a guess for each output that adapt knew of, less middle if the output's level
	// is learnt apart. It may overwrite the scores.
	hint(hints, scores []float32)
	// believe returns the weight of each output's hint.
	believe(trial hintTrial) []float32
	// reads reports whether so many scores make so many hints, as in a sound file.
	reads(scores, hints int) bool
}

// hintTrial sets some labels' answers beside their hints, with a column for each output that has a hint.
type hintTrial struct {
	targets, hints al.Matrix
	// supports has an entry for each column.
	supports []al.Support
}

// names is what a task makes of the wording of its questions. It never changes, and is plain data.
type names struct {
	// Input is what the scores are linear in: the words view, and the main one.
	Input  features  `json:"input"`
	Scores al.Scores `json:"scores"`
	// Belief weighs the hint of each output that has one.
	Belief []float32 `json:"belief"`
}

// namesInput has relevances that say how far nearness in each view draws an item to a class's centre. The main
// view counts the more, the less clear the words view is, and not at all for fixed cameras, where it goes by the light.
func namesInput(pool *Pool, words al.View) features {
	const (
		wordsPull     = 60
		mostMainPull  = 40
		leastMainPull = 10
	)
	input := features{{blockID{unit, words.Name}, wordsPull}}
	pull := (mostMainPull + (leastMainPull-mostMainPull)*pool.clarity()) * (1 - pool.presence()[foreground.View])
	if pull >= 1 {
		input = append(input, weightedBlock{pool.token(centred), pull})
	}
	return input
}

// findClarity runs from 0 to 1 with how far the words view tells the pool's items apart. It
// crowds together images unlike those that it was trained on, such as very small or dark ones.
func (p *Pool) findClarity() float64 {
	const (
		crowded  = 0.18
		spacious = 0.28
	)
	words, _ := p.wordsView()
	spread := al.Spread(p.values(blockID{unit, words.Name}, al.Sample(p.rows, summaryRows, 0)))
	return min(max((spread-crowded)/(spacious-crowded), 0), 1)
}

// sentencesOf lists what the text tower is asked about some questions of one kind.
func sentencesOf(questions question.Questions) (all []string) {
	for i := range questions {
		if sentences := headKinds[questions[i].Kind].sentences; sentences != nil {
			all = append(all, sentences(&questions[i])...)
		}
	}
	return all
}

// plainWords parts the words of a name such as "wild_pig" or "mule-deer", which the tokeniser would run together.
var plainWords = strings.NewReplacer("_", " ", "-", " ", "/", " ")

// classSentences has a sentence for each live class.
func classSentences(q *question.Question) (sentences []string) {
	for _, class := range q.LiveClasses() {
		sentences = append(sentences, plainWords.Replace(strings.TrimSpace("a photo of a "+class.Name+" "+class.Description)))
	}
	return sentences
}

// readNames gives a task, before any example, its names at the belief that no label has tested.
// Without a view that has sentences, or without the model that reads them, it goes without.
func (t *task) readNames(ctx context.Context, pool *Pool) {
	head, named := t.head.(namedHead)
	view, hasView := pool.wordsView()
	sentences := sentencesOf(t.questions)
	if !named || !hasView || len(sentences) == 0 {
		return
	}
	vectors, err := view.Sentences(ctx, sentences)
	if err != nil { // The catalog reports it.
		return
	}
	input := namesInput(pool, view)
	var pull float64
	for _, weighted := range input {
		pull += weighted.Relevance
	}
	sample := input.of(pool.batch(al.Sample(pool.rows, namesRows, 0)))
	plain := al.Scores{Weights: al.NewMatrix(len(vectors), sample.Cols), Biases: make([]float32, len(vectors))}
	for i, vector := range vectors {
		// The words view comes first in the input, shortened by the root of its share.
		simd.Scale(plain.Weights.Row(i)[:view.Width], logitScale*float32(math.Sqrt(pull/input[0].Relevance)), vector)
	}
	t.names = &names{Input: input, Scores: head.adapt(plain, sample, float32(pull))}
	t.names.Belief = head.believe(hintTrial{supports: make([]al.Support, t.head.width(nil))})
}

// weighNames lets some of the examples decide how far each name is believed, under a recipe.
func (t *task) weighNames(pool *Pool, r *recipe, examples []Example) {
	if t.names == nil {
		return
	}
	some := tuningSample(examples)
	y := t.targets(some)
	answered := answeredRows(y)
	items := pool.batch(gatherRows(rowsOf(some), answered))
	end := al.FirstAnswer + len(t.names.Belief)
	trial := hintTrial{targets: y.Gather(answered).Columns(al.FirstAnswer, end), hints: t.hints(items).Columns(al.FirstAnswer, end)}
	trial.supports = al.Supports(r.kernel, r.noise, r.features.of(items), trial.targets, trial.hints, !t.kind().goal.Classes)
	weighed := *t.names
	weighed.Belief = t.head.(namedHead).believe(trial)
	t.names = &weighed
}

func gatherRows(rows, at []int) []int {
	picked := make([]int, len(at))
	for k, i := range at {
		picked[k] = rows[i]
	}
	return picked
}

// hints has a row for each item, and a column for each output up to the last that has a hint.
func (t *task) hints(items batch) al.Matrix {
	scores := t.names.Scores.Apply(t.names.Input.of(items))
	hints := al.NewMatrix(scores.Rows, al.FirstAnswer+len(t.names.Belief))
	al.Parallel(scores.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.head.(namedHead).hint(hints.Row(i)[al.FirstAnswer:], scores.Row(i))
		}
	})
	return hints
}

// priorMean is hints, each weighed by its belief. It is empty for a task without names.
func (t *task) priorMean(items batch) al.Matrix {
	if t.names == nil {
		return al.Matrix{}
	}
	prior := t.hints(items)
	for i := range prior.Rows {
		answers := prior.Row(i)[al.FirstAnswer:]
		for output, belief := range t.names.Belief {
			answers[output] *= belief
		}
	}
	return prior
}

// addRows adds factor times each row of prior, which may be empty or narrower, to y.
func addRows(y al.Matrix, factor float32, prior al.Matrix) {
	for i := range prior.Rows {
		simd.Axpy(factor, prior.Row(i), y.Row(i))
	}
}

// level is the mean of what the process was taught for an answer: its targets less their prior mean.
func (t *task) level(answer int) float64 {
	m := t.moments[al.FirstAnswer+answer]
	var held float64
	if t.names != nil && answer < len(t.names.Belief) {
		held = middleLabels * float64(clampBelief(float64(t.names.Belief[answer])))
	}
	return (m.Sum - m.Prior + held*middle) / max(m.Count+held, 1)
}

// unseen lists the outputs that have a name, but that no example has yet said yes to.
func (t *task) unseen() (outputs []int) {
	for answer := 0; t.names != nil && answer < len(t.names.Belief); answer++ {
		if t.moments[al.FirstAnswer+answer].Sum == 0 && t.names.Belief[answer] > 0 {
			outputs = append(outputs, al.FirstAnswer+answer)
		}
	}
	return outputs
}

// Reworded reports whether it reads names, and the questions' have changed since it was fitted.
func (m *Online) Reworded(questions question.Questions) bool {
	_, reads := m.pool.wordsView()
	return reads && m.options.readsNames() && !slices.EqualFunc(m.questions, questions, sameWording)
}

func sameWording(a, b question.Question) bool {
	return a.Name == b.Name && a.Unit == b.Unit && slices.EqualFunc(a.Classes, b.Classes, func(a, b question.Class) bool {
		return a.Name == b.Name && a.Description == b.Description && a.MergedInto == b.MergedInto
	})
}

func clampBelief(belief float64) float32 { return float32(min(max(belief, 0), 1)) }
