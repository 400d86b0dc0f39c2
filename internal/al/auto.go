package al

import "labeler/internal/simd"

const (
	exploreEvery = 4
	autoPower    = 1
)

// auto is EMOC on decisions. Labelling j moves the output at x by about |c(x,j)|/√(v(j)+s),
// and that counts in proportion to the doubt u about the answers at both:
//
//	score(j) = u(j) Σ_x u(x) |c(x,j)| / √(v(j)+s).
//
// Some picks explore instead, since a class that has not been seen causes no doubt.
type auto struct{ classes bool }

func newAuto(goal Goal) Strategy { return auto{classes: goal.Classes} }

func (a auto) Criterion(l *Learner, held []int) Criterion {
	best, second := twoBest(l)
	if !a.classes {
		copy(best, l.mean.Row(Ones))
		simd.Axpy(-1, l.mean.Row(Refused), best)
	}
	doubt := answerChances(l, best)
	turn := l.model.y.Rows + len(held)
	if a.classes && turn%exploreEvery == exploreEvery-1 {
		return Criterion{Gain: func(j int, v float32) float32 { return doubt[j] * v }}
	}
	if a.classes {
		weighByGap(doubt, best, second)
	}
	noise := l.model.Noise()
	return Criterion{
		Gain:    func(j int, v float32) float32 { return doubt[j] / raise(sqrt(v+noise), autoPower) },
		Weights: gather(doubt, l.reference),
		Power:   autoPower,
		Picks:   exploreEvery - 1 - turn%exploreEvery,
	}
}

// twoBest returns the two largest class means of each image. A class not yet seen has the mean 0.
func twoBest(l *Learner) (best, second []float32) {
	best, second = make([]float32, l.mean.Cols), make([]float32, l.mean.Cols)
	Parallel(len(best), 1<<12, func(lo, hi int) {
		best, second := best[lo:hi], second[lo:hi]
		for output := FirstAnswer; output < l.mean.Rows; output++ {
			for j, mean := range l.mean.Row(output)[lo:hi] {
				if mean > best[j] {
					best[j], second[j] = mean, best[j]
				} else if mean > second[j] {
					second[j] = mean
				}
			}
		}
	})
	return best, second
}

// answerChances returns the chance that each image would get an answer, given the mean of its likeliest.
func answerChances(l *Learner, best []float32) []float32 {
	// The benefit of the doubt keeps a start among refusals from making every score zero.
	const benefit = 0.01
	chances := make([]float32, len(best))
	for j, refused := range l.mean.Row(Refused) {
		answered := max(best[j], 0) + benefit
		chances[j] = answered / (answered + max(refused, 0))
	}
	return chances
}

// weighByGap multiplies doubt by exp(−gap / mean gap).
func weighByGap(doubt, best, second []float32) {
	closeness := make([]float32, len(best))
	total := float32(1e-6)
	for j := range closeness {
		closeness[j] = second[j] - best[j]
		total -= closeness[j]
	}
	simd.Scale(closeness, float32(len(closeness))/total, closeness)
	simd.Exp(closeness)
	for j, c := range closeness {
		doubt[j] *= c
	}
}
