package al

import (
	"math"
	"slices"
)

// Choose returns up to n eligible candidates. Each is the best once those held, and
// those before it, are taken as labelled; their near-duplicates come last.
func (l *Learner) Choose(n int, held []int, eligible func(j int) bool) []int {
	held = slices.Clone(held)
	taken := make([]bool, l.candidates)
	for _, j := range held {
		taken[j] = true
	}
	open := func(j int) bool { return !taken[j] && eligible(j) }
	var picks []int
	for len(picks) < n && l.candidates > 0 {
		round := l.round(n-len(picks), held, open)
		if len(round) == 0 {
			break
		}
		for _, j := range round {
			taken[j] = true
		}
		picks = append(picks, round...)
		held = append(held, round...)
	}
	return picks
}

// Scores returns each candidate's score in the latest choice, or an estimate of it. Later choices leave the slice alone.
func (l *Learner) Scores() []float32 { return l.scores }

// round makes at most n picks under one criterion.
func (l *Learner) round(n int, held []int, open func(j int) bool) []int {
	c := l.strategy.Criterion(l, held)
	if c.IgnoreHeld {
		held = nil
	}
	if c.Narrow != nil {
		open = c.Narrow(open)
	}
	l.prepare(c)
	o := l.condition(held)
	n = min(n, max(c.Picks, 1))

	size := 1
	if c.Weights != nil && (len(held) > 0 || n > 1) {
		size = shortlistSize
	}
	leaders := l.leaders(c, o, size, func(j int) bool { return (o.twin == nil || !o.twin[j]) && open(j) })
	if len(leaders) == 0 {
		leaders = l.leaders(c, o, size, open)
	}
	if len(leaders) <= 1 {
		return leaders
	}
	return l.newShortlist(c, o, leaders).pick(n)
}

func (l *Learner) prepare(c Criterion) {
	if c.Weights == nil {
		return
	}
	if l.change == nil {
		l.change = newChangeTable(l.guide, l.work, l.candidates, l.reference)
	}
	l.change.weigh(c.Weights, c.Power)
}

// leaders returns the k best open candidates. With held images it only estimates
// their change: it takes each covariance to shrink as the variance does.
func (l *Learner) leaders(c Criterion, o heldPosterior, k int, open func(j int) bool) []int {
	scores := make([]float32, l.candidates)
	score := func(j int) float32 {
		v := o.variance[j]
		if c.Weights == nil {
			return c.Gain(j, v)
		}
		change := l.change.estimate(j)
		if v < l.variance[j] {
			change *= raise(v/l.variance[j], c.Power)
		}
		return c.score(j, v, change)
	}
	Parallel(len(scores), 1<<11, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			scores[j] = score(j)
		}
	})
	l.scores = scores
	if c.Weights == nil || l.change.pending.Rows == 0 {
		return Best(scores, k, l.seed, open)
	}

	settle := func(rows []int) []int {
		l.change.refresh(rows)
		for _, j := range rows {
			scores[j] = score(j)
		}
		return rows
	}
	// The exact scores of the highest estimates set a bar, and only estimates that reach it need settling.
	const spare = 32
	exact := gather(scores, settle(Best(scores, k+spare, l.seed, open)))
	slices.Sort(exact)
	bar := float32(math.Inf(-1))
	if len(exact) >= k {
		bar = exact[len(exact)-k]
	}
	var contenders []int
	for j, estimate := range scores {
		if estimate >= bar && open(j) {
			contenders = append(contenders, j)
		}
	}
	return gather(contenders, Best(gather(scores, settle(contenders)), k, l.seed, Any))
}
