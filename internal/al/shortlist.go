package al

// shortlistSize is the number of leading candidates whose scores are conditioned exactly.
const shortlistSize = 256

// shortlist is a private copy of the posterior over a few candidates, in which
// the held images, and then each pick, are taken as labelled.
type shortlist struct {
	l *Learner
	c Criterion
	// rows are the candidates, best first, and at their points.
	rows []int
	at   points
	// covariance is that with the reference images.
	covariance Matrix
	variance   []float32
	// factor has a row for each image conditioned on and a column a candidate.
	factor Matrix
	// out marks the picks and their near-duplicates.
	out []bool
}

func (l *Learner) newShortlist(c Criterion, o heldPosterior, rows []int) *shortlist {
	s := &shortlist{
		l: l, c: c, rows: rows,
		covariance: l.change.covariance.Gather(rows),
		variance:   gather(o.variance, rows),
		factor:     o.factor.gatherColumns(rows),
		out:        make([]bool, len(rows)),
	}
	addCombination(s.covariance, s.factor.Transpose().negated(), o.factor.gatherColumns(l.reference))
	return s
}

// pick returns n candidates, or fewer if only near-duplicates of them are left.
func (s *shortlist) pick(n int) []int {
	var picks []int
	for {
		best := Best(s.scores(), 1, s.l.seed, func(i int) bool { return !s.out[i] })
		if len(best) == 0 {
			return picks
		}
		if picks = append(picks, s.rows[best[0]]); len(picks) == n {
			return picks
		}
		s.condition(best[0])
	}
}

func (s *shortlist) scores() []float32 {
	scores := make([]float32, len(s.rows))
	Parallel(len(scores), 64, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			scores[i] = s.c.score(s.rows[i], s.variance[i], s.l.change.sum(s.covariance.Row(i)))
		}
	})
	return scores
}

// condition applies the covariance update for a label on entry i.
func (s *shortlist) condition(i int) {
	if s.at.x.Rows == 0 {
		s.at = s.l.work.gather(s.rows)
	}
	column := s.l.guide.covariance(s.at.gather([]int{i}), s.at)
	for k, c := range column.Data {
		s.out[k] = s.out[k] || k == i || s.l.twins(c, s.rows[i], s.rows[k])
	}
	addCombination(column, s.factor.Columns(i, i+1).Transpose().negated(), s.factor)
	whitener := rowMatrix([]float32{1 / sqrt(s.variance[i]+s.l.model.Noise())})
	f := Multiply(whitener, column)
	onReference := Multiply(whitener, s.covariance.Slice(i, i+1))

	addCombination(s.covariance, f.Transpose().negated(), onReference)
	explain(s.variance, f)
	s.factor = s.factor.appended(f)
}
