package al

import (
	"slices"
	"testing"
)

// firstFeature gives each image its first feature as its answer.
func firstFeature(x Matrix) (y Matrix) {
	for i := range x.Rows {
		y = y.appended(answered(x.At(i, 0)))
	}
	return y
}

func TestABoundedProcessLosesNothingIfItsAnchorsSpanTheEarlyLabels(t *testing.T) {
	x, kernel := clustered(200, 16, 8, 1, 10), RBF{Gamma: 1}
	// The 40 images that are labelled eight times each are summarised, and the next 60 are not.
	labelled := append(slices.Repeat(Sequence(0, 40), 8), Sequence(40, 100)...)
	seen := x.Gather(labelled)
	y := firstFeature(seen)
	targets := widened(y.Transpose().Row(FirstAnswer))
	process := NewBounded(kernel, testNoise, 300, 240)
	m := NewModel(process)
	if m.Observe(seen, y); process.(*exact).support.Rows != 300 {
		t.Fatalf("the process keeps %d images", process.(*exact).support.Rows)
	}
	prior := priorOf(kernel, x)
	p := newPaper(prior, labelled)
	checkClose(t, "means alone", m.Predict(x, false).mean[0].Transpose().Row(FirstAnswer), p.mean(targets), 5e-3)
	checkClose(t, "means", m.Predict(x, true).mean[0].Transpose().Row(FirstAnswer), p.mean(targets), 5e-3)
	checkClose(t, "variances", m.Predict(x, true).variance[0], tabulate(x.Rows, p.variance), 5e-3)

	first, last := newPaper(prior, labelled[1:320]), newPaper(prior, labelled[:379])
	leftOut := m.LeaveOneOutAt([]int{0, 379})
	checkClose(t, "left-out means", leftOut.mean[0].Transpose().Row(FirstAnswer), []float64{first.mean(targets[1:320])[0], last.mean(targets[:379])[99]}, 5e-3)
	checkClose(t, "left-out variances", leftOut.variance[0], []float64{first.variance(0), last.variance(99)}, 5e-3)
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
