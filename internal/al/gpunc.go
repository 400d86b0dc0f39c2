package al

// gpUncertainty is GP-Unc of [L] 5.1: the smallest min_c |μ_c| / √(v+s), with ±1 targets.
type gpUncertainty struct{}

func (gpUncertainty) Criterion(l *Learner, _ []int) Criterion {
	rivals := l.rivals()
	ones := l.mean.Row(Ones)
	noise := l.model.Noise()
	if len(rivals) == 0 {
		return random{}.Criterion(l, nil)
	}
	return Criterion{Gain: func(j int, v float32) float32 {
		least := abs(2*rivals[0][j] - ones[j])
		for _, mean := range rivals[1:] {
			least = min(least, abs(2*mean[j]-ones[j]))
		}
		return -least / sqrt(v+noise)
	}}
}
