package al

import "testing"

// firstFeature gives each image its first feature as its answer.
func firstFeature(x Matrix) (y Matrix) {
	for i := range x.Rows {
		y = y.appended(answered(x.At(i, 0)))
	}
	return y
}

func TestNystromIsExactIfItsAnchorsSpanTheLabels(t *testing.T) {
	x, kernel := clustered(400, 16, 8, 1, 10), RBF{Gamma: 1}
	// The 300 anchors are labelled twice, which takes the normal equations, and 20 a third time, by updates.
	labelled := append(append(Sequence(0, 300), Sequence(0, 300)...), Sequence(0, 20)...)
	seen := x.Gather(labelled)
	y := firstFeature(seen)
	m := NewModel(NewNystrom(kernel, testNoise, x.Slice(0, 300)))
	m.Observe(seen.Slice(0, 600), y.Slice(0, 600))
	m.Observe(seen.Slice(600, 620), y.Slice(600, 620))

	p := newPaper(priorOf(kernel, x), labelled)
	mean := p.mean(widened(y.Transpose().Row(FirstAnswer)))
	checkClose(t, "means alone", m.Predict(x, false).mean[0].Transpose().Row(FirstAnswer), mean, 5e-3)
	checkClose(t, "means", m.Predict(x, true).mean[0].Transpose().Row(FirstAnswer), mean, 5e-3)
	checkClose(t, "variances", m.Predict(x, true).variance[0], tabulate(x.Rows, p.variance), 2e-2)
}

func TestASummaryTracksTheExactPosterior(t *testing.T) {
	x, kernel := clustered(400, 6, 8, 1, 16), RBF{Gamma: 1}
	y := firstFeature(x)
	// The labels that come after the summary contradict those before.
	y.Slice(0, 30).Columns(FirstAnswer, y.Cols).set(y.Slice(0, 30).Columns(FirstAnswer, y.Cols).negated())
	labelled := append(Sequence(100, 400), Sequence(0, 30)...)
	p := newPaper(priorOf(kernel, x), labelled)
	mean := p.mean(widened(y.Gather(labelled).Transpose().Row(FirstAnswer)))
	for anchors, tolerance := range map[int]float64{300: 0.02, 200: 0.25} {
		m := NewModel(NewExact(kernel, testNoise))
		m.Observe(x.Slice(100, 400), y.Slice(100, 400))
		l := NewLearner(m, x.Slice(0, 100), Plan{Strategy: mostVariance{}, Anchors: anchors})
		l.Observe(Sequence(0, 30), x.Slice(0, 30), y.Slice(0, 30))
		checkClose(t, "predictions", m.Predict(x, false).mean[0].Transpose().Row(FirstAnswer), mean, 1e-3)
		checkClose(t, "tracked means", l.mean.Row(FirstAnswer), mean[:100], tolerance)
		checkClose(t, "variances", l.variance, tabulate(100, p.variance), tolerance)
	}
}
