package al

import "math"

// emc is the expected model change, [R] eq. 8 with P = 1:
//
//	‖g‖₁ E|z| = (1 + ‖(K+sI)⁻¹k(j)‖₁) / (v+s) · √(2v/π).
type emc struct{}

func (emc) Criterion(l *Learner, _ []int) Criterion {
	noise := l.model.Noise()
	length := filled(l.candidates, 1)
	// (K+sI)⁻¹k(j) is the posterior covariance of j with the labelled images, over s.
	inBlocks(l.model.x.Rows, observeBlock, func(lo, hi int) {
		covariance := l.guide.covariance(l.guide.locate(l.model.x.Slice(lo, hi)), l.work)
		for i := range covariance.Rows {
			for j, c := range covariance.Row(i)[:l.candidates] {
				length[j] += abs(c) / noise
			}
		}
	})
	return Criterion{Gain: func(j int, v float32) float32 { return length[j] / (v + noise) * sqrt(2*v/math.Pi) }}
}
