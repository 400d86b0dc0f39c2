package al

import (
	"context"
	"slices"
)

// Outside is the index of a labelled image that is not among a Learner's candidates.
const Outside = -1

// Learner keeps a Model's means, variances and covariances up to date over a
// working set, and chooses from it. The working set is the candidates, followed
// by any reference images that are not candidates. One goroutine owns a Learner.
type Learner struct {
	model    *Model
	strategy Strategy
	seed     uint64
	unseen   func() []int
	// guide gives the covariances. It is the model's first process, or else a summary
	// that learns what base, that process as it was at the start, gets wrong.
	guide, base Process

	work       points
	candidates int
	reference  []int
	// mean has a row an output and a column an image.
	mean     Matrix
	variance []float32
	refusals int
	// columns holds c(j,·) for held candidates j, which the update for their label needs too.
	columns map[int][]float32
	// change is nil until a criterion asks for it.
	change *changeTable
	// scores are those of the latest choice, or estimates of them.
	scores []float32
}

// Plan says how a Learner chooses.
type Plan struct {
	Strategy  Strategy
	Reference Reference
	// Seed breaks ties and draws subsets.
	Seed uint64
	// Anchors, if not 0, has covariances come from a summary of the model's labels
	// that costs as much as that many labels. The means are still the model's.
	Anchors int
	// Prior, unless it is empty, has a row for each candidate: the prior mean that is taken from the model's targets.
	Prior Matrix
	// Unseen, if not nil, lists the classes that have a prior mean and no example yet.
	Unseen func() []int
}

// NewLearner takes over a model, which from then on must learn only through the Learner.
func NewLearner(model *Model, candidates Matrix, plan Plan) *Learner {
	l := &Learner{
		model: model, guide: model.processes[0], strategy: plan.Strategy, seed: plan.Seed, unseen: plan.Unseen,
		candidates: candidates.Rows, columns: map[int][]float32{},
	}
	if plan.Anchors > 0 {
		kernel, noise := l.guide.prior()
		l.base = l.guide.clone()
		l.guide = summarise(context.Background(), kernel, noise, model.x, NewMatrix(model.x.Rows, 0), plan.Anchors)
	}
	var x Matrix
	x, l.reference = plan.Reference.choose(candidates, plan.Seed)
	l.work.x = x
	l.mean = NewMatrix(model.y.Cols, x.Rows)
	inBlocks(x.Rows, locateBlock, func(lo, hi int) {
		p := l.guide.locate(x.Slice(lo, hi))
		if lo == 0 {
			// A summary is made for about as many more labels as it has anchors, more come while it is replaced, and each adds a column.
			l.work.basis = NewMatrix(x.Rows, p.basis.Cols+plan.Anchors*13/8).Columns(0, p.basis.Cols)
		}
		l.work.basis.Slice(lo, hi).set(p.basis)
		l.variance = append(l.variance, l.guide.variance(p)...)
		mean := l.guide.meanAt(p)
		if l.base != nil {
			mean = l.base.Mean(p.x)
		}
		l.mean.Columns(lo, hi).setTransposed(mean)
	})
	for j := range plan.Prior.Rows {
		for output, mean := range plan.Prior.Row(j) {
			l.mean.Row(output)[j] += mean
		}
	}
	l.work = l.guide.narrowed(l.work)
	l.countRefusals(model.y)
	// Whatever the strategy computes once is computed now, and not while someone waits for an image.
	if l.candidates > 0 {
		l.prepare(l.strategy.Criterion(l, nil))
	}
	return l
}

// Observe is Model.Observe, where at gives each image's index among the candidates, or Outside.
// It costs one pass over the working set's features for the images that were not held, and no refit.
func (l *Learner) Observe(at []int, x, y Matrix) {
	inBlocks(x.Rows, observeBlock, func(lo, hi int) { l.observe(at[lo:hi], x.Slice(lo, hi), y.Slice(lo, hi)) })
}

func (l *Learner) observe(at []int, x, y Matrix) {
	p := l.guide.locate(x)
	columns := l.covariances(at, p.gather)
	u := l.guide.observe(p, l.teachModel(x, y))
	l.countRefusals(y)
	factor := Multiply(u.whitener, columns)

	l.mean = l.mean.grown(y.Cols, l.work.x.Rows)
	addCombination(l.mean, u.innovation, factor)
	explain(l.variance, factor)
	l.guide.follow(&l.work, factor)
	if l.change != nil {
		l.change.subtract(factor)
	}
	for j, column := range l.columns {
		if slices.Contains(at, j) {
			delete(l.columns, j)
			continue
		}
		addCombination(rowMatrix(column), factor.Columns(j, j+1).Transpose().negated(), factor)
	}
}

// teachModel updates all but the guide, and returns the targets for that.
func (l *Learner) teachModel(x, y Matrix) Matrix {
	if l.base == nil {
		return l.model.record(context.Background(), x, y)
	}
	l.model.Observe(x, y)
	return zeroMissing(y).minus(l.base.Mean(x))
}

// covariances returns c(j,·) over the working set for each j in at. Those not
// already known are computed together, from the points at their positions in at.
func (l *Learner) covariances(at []int, pointsAt func(positions []int) points) Matrix {
	var unknown []int
	for i, j := range at {
		if l.columns[j] == nil {
			unknown = append(unknown, i)
		}
	}
	fresh := l.guide.covariance(pointsAt(unknown), l.work)
	if len(unknown) == len(at) {
		return fresh
	}
	columns := NewMatrix(len(at), l.work.x.Rows)
	for i, j := range at {
		copy(columns.Row(i), l.columns[j])
	}
	for k, i := range unknown {
		copy(columns.Row(i), fresh.Row(k))
	}
	return columns
}

// explain applies v(x) −= f(x)² for each row f of factor.
func explain(variance []float32, factor Matrix) {
	Parallel(len(variance), 1<<13, func(lo, hi int) {
		part := variance[lo:hi]
		for k := range factor.Rows {
			for j, f := range factor.Row(k)[lo:hi] {
				part[j] -= f * f
			}
		}
		for j, v := range part {
			if v < 0 {
				part[j] = 0
			}
		}
	})
}

func (l *Learner) countRefusals(y Matrix) {
	for i := range y.Rows {
		l.refusals += int(y.At(i, Refused))
	}
}

// rivals returns the means that compete to be an image's class: those of the
// classes, and last that of Refused, once an image has been refused.
func (l *Learner) rivals() [][]float32 {
	var means [][]float32
	for output := FirstAnswer; output < l.mean.Rows; output++ {
		means = append(means, l.mean.Row(output))
	}
	if l.refusals > 0 {
		means = append(means, l.mean.Row(Refused))
	}
	return means
}
