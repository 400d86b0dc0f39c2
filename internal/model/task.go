package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// calibrationLabels is how many labels, the latest, calibrate a head.
const calibrationLabels = 1000

// task is the questions that share one Gaussian process: usually one, or several sliders.
type task struct {
	questions question.Questions
	// kindName is the key of its head in headKinds.
	kindName question.Kind
	head     head
	features features
	process  *al.Model
	// names is nil unless the wording of the questions gives the process a prior mean.
	// The process then holds the targets less that mean.
	names *names
	// moments sums each output's targets.
	moments []moments
	// rows are the pool's labelled rows, in the order learnt. A loaded model has none.
	rows []int
	// priors holds their prior means, if there are names.
	priors [][]float32
	// skipsVariance leaves the spreads out of its guesses.
	skipsVariance bool
}

// moments are the sums that give the mean of an output's targets.
type moments struct {
	Count float64 `json:"count"`
	Sum   float64 `json:"sum"`
	// Prior sums their prior means.
	Prior float64 `json:"prior,omitempty"`
}

func (m moments) mean() float64 { return m.Sum / max(m.Count, 1) }

func newTask(kind question.Kind, questions question.Questions, f features) *task {
	return &task{questions: questions, kindName: kind, head: headKinds[kind].newHead(questions), features: f}
}

func (t *task) kind() headKind { return headKinds[t.kindName] }

func (t *task) labels() int { return int(t.moments[al.Ones].Count) }

// unanswered reports whether no example has given an answer.
func (t *task) unanswered() bool { return t.moments[al.Refused].Sum == t.moments[al.Ones].Count }

// clone returns a copy that later labels leave alone.
func (t *task) clone() *task {
	c := *t
	c.head = t.head.clone()
	c.process = t.process.Clone()
	c.moments = slices.Clone(t.moments)
	return &c
}

// relevant returns the examples that say something on the task's questions.
func (t *task) relevant(examples []Example) []Example {
	return slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return !slices.ContainsFunc(t.questions, func(q question.Question) bool { return e.Verdict.Covers(q.ID) })
	})
}

// record notes relevant examples as learnt, and returns their targets for the process.
func (t *task) record(examples []Example, items batch) al.Matrix {
	y := t.targets(examples)
	prior := t.priorMean(items)
	for i := range prior.Rows {
		t.priors = append(t.priors, prior.Row(i))
	}
	t.rows = append(t.rows, rowsOf(examples)...)
	t.moments = append(t.moments, make([]moments, y.Cols-len(t.moments))...)
	for i := range y.Rows {
		for output, target := range y.Row(i) {
			if !al.IsMissing(target) {
				t.moments[output].Count++
				t.moments[output].Sum += float64(target)
				if output < prior.Cols {
					t.moments[output].Prior += float64(prior.At(i, output))
				}
			}
		}
	}
	addRows(y, -1, prior)
	return y
}

// targets has a row for each relevant example.
func (t *task) targets(examples []Example) al.Matrix {
	y := al.NewMatrix(len(examples), al.FirstAnswer+t.head.width(examples))
	for i, e := range examples {
		row := y.Row(i)
		row[al.Ones] = 1
		row[al.Unnameable] = indicator(e.Verdict.Unnameable)
		row[al.Refused] = indicator(!t.head.setTargets(row, e.Verdict))
	}
	return y
}

func (t *task) posterior(items batch) al.Posterior {
	return t.process.Predict(t.features.of(items), t.kind().readsVariance && !t.skipsVariance).Plus(t.priorMean(items))
}

func (t *task) calibrate() {
	t.head.calibrate(func() []leftOutLabel { return t.leftOut(max(t.labels()-calibrationLabels, 0), t.labels()) })
}

// leftOut leaves out, in turn, the labels from lo up to hi in the order learnt.
func (t *task) leftOut(lo, hi int) []leftOutLabel {
	_, y := t.process.Labels()
	posterior := t.process.LeaveOneOutAt(al.Sequence(lo, hi))
	y = y.Slice(lo, hi)
	if t.names != nil {
		prior := al.NewMatrix(hi-lo, y.Cols)
		for i, row := range t.priors[lo:hi] {
			copy(prior.Row(i), row)
		}
		posterior = posterior.Plus(prior)
		y = y.Gather(al.Sequence(0, y.Rows))
		addRows(y, 1, prior)
	}
	labels := make([]leftOutLabel, hi-lo)
	for i := range labels {
		labels[i] = leftOutLabel{outputs{t, &posterior, i}, y.Row(i)}
	}
	return labels
}

// unnameableChance compares the unnameable output with its strongest rival.
func (o outputs) unnameableChance() float64 {
	unnameable := o.unnameable()
	if unnameable == 0 {
		return 0
	}
	return float64(unnameable / (unnameable + max(o.task.head.nameable(o), 1e-6)))
}
