package stats

import (
	"slices"
	"testing"
)

// verifyRuns returns the share of runs with each verdict, and the median images used.
func verifyRuns(m Metric, runs, limit int, target float64, draw func() Misses) (map[Verdict]float64, int) {
	shares, used := map[Verdict]float64{}, make([]int, runs)
	for i := range used {
		check := m.Verify(sample(limit, draw), target)
		shares[check.Verdict] += 1 / float64(runs)
		used[i] = check.Images
	}
	slices.Sort(used)
	return shares, used[runs/2]
}

func TestVerifyCertifiesTwiceTheTrueErrorWithin200Audits(t *testing.T) {
	shares, median := verifyRuns(ErrorRate, draws, 600, 0.1, coin(seeded(), 0.05))
	t.Log(shares, median)
	if median > 200 || shares[Met] < 0.9 {
		t.Errorf("median %d audits, verdicts %v", median, shares)
	}
}

func TestVerifyRarelyErrsRightAtTheTarget(t *testing.T) {
	check := func(name string, m Metric, target float64, draw func() Misses) {
		shares, _ := verifyRuns(m, 1000, 500, target, draw)
		t.Log(name, shares)
		if shares[Met] > 0.05 || shares[NotMet] > 0.05 {
			t.Errorf("%s: verdicts %v", name, shares)
		}
	}
	check("classes", ErrorRate, 0.1, coin(seeded(), 0.1))
	check("landmarks", MedianDistance, 1, poses(seeded()))
	for name := range sliderLaws(nil) {
		check(name, RMSE, 1, sliderLaws(seeded())[name])
	}
}

func TestVerifyDecidesClearCases(t *testing.T) {
	rng := seeded()
	for _, c := range []struct {
		metric Metric
		target float64
		draw   func() Misses
		want   Verdict
	}{
		{ErrorRate, 0.1, coin(rng, 0.3), NotMet},
		{RMSE, 2, sliderLaws(rng)["laplace"], Met},
		{RMSE, 0.6, sliderLaws(rng)["laplace"], NotMet},
		{MedianDistance, 2, poses(rng), Met},
		{MedianDistance, 0.5, poses(rng), NotMet},
	} {
		shares, median := verifyRuns(c.metric, 100, 700, c.target, c.draw)
		t.Log(c.metric, c.target, median)
		if shares[c.want] < 0.95 {
			t.Errorf("%s against %v: verdicts %v", c.metric, c.target, shares)
		}
	}
}
