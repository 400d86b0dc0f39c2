package al

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestOutputsWithMissingTargetsAreFittedAsIfAlone(t *testing.T) {
	const outputs = 3
	x, kernel := clustered(16, 6, 3, 1, 7), Linear{Bias: 1}
	prior := priorOf(kernel, x)
	rapid.Check(t, func(t *rapid.T) {
		m := NewModel(rapid.SampledFrom([]Process{NewExact(kernel, testNoise), NewLSR(kernel, testNoise, x.Cols)}).Draw(t, "process"))
		target := rapid.SampledFrom([]float32{-1, 0.5, 2, Missing})
		y := answered(1, 2, 3).appended(answered(3, 2, 1))
		for y.Rows < 12 {
			y = y.appended(answered(rapid.SliceOfN(target, outputs, outputs).Draw(t, "targets")...))
		}
		inBlocks(y.Rows, rapid.IntRange(1, 12).Draw(t, "batch"), func(lo, hi int) { m.Observe(x.Slice(lo, hi), y.Slice(lo, hi)) })

		predicted, leftOut := m.Predict(x, true), m.LeaveOneOut()
		for output := FirstAnswer; output < y.Cols; output++ {
			check := func(got Posterior, i int, labelled []int) {
				const centre = 5
				p := newPaper(prior, labelled)
				mean := centre + p.mean(tabulate(len(labelled), func(k int) float64 { return float64(y.At(labelled[k], output)) - centre }))[i]
				if off := math.Abs(float64(got.Centred(i, output, centre))-mean) + math.Abs(float64(got.Variance(i, output))-p.variance(i)); off > 2e-3 {
					t.Fatalf("output %d at image %d, given %v, is off by %v", output, i, labelled, off)
				}
			}
			for i := range y.Rows {
				check(predicted, i+4, present(y, output))
				check(leftOut, i, slices.DeleteFunc(present(y, output), func(k int) bool { return k == i }))
			}
		}
	})
}

func TestOutputsShareAProcessUntilTheirGapsDiffer(t *testing.T) {
	x, m := clustered(3, 4, 3, 1, 8), NewModel(NewExact(RBF{Gamma: 1}, testNoise))
	for i, y := range []Matrix{answered(1, 2, 3), answered(Missing, Missing, Missing), answered(1, Missing, 3)} {
		if m.Observe(x.Slice(i, i+1), y); len(m.processes) != i+1 {
			t.Errorf("after %d labels there are %d processes", i+1, len(m.processes))
		}
	}
}

func TestACloneIsLeftAlone(t *testing.T) {
	x := clustered(60, 8, 4, 1, 9)
	eachProcess(t, x.Cols, func(t *testing.T, _ Kernel, process Process) {
		m := NewModel(process)
		learn := func(m *Model, lo, hi int) {
			for i := lo; i < hi; i++ {
				m.Observe(x.Slice(i, i+1), answered(float32(i%4)))
			}
		}
		learn(m, 0, 10)
		clone, want := m.Clone(), m.Predict(x, true)
		learn(m, 10, 20)
		later := m.Predict(x, true)
		if got := clone.Predict(x, true); !slices.Equal(got.mean[0].Data, want.mean[0].Data) || !slices.Equal(got.variance[0], want.variance[0]) {
			t.Error("the original's labels changed the clone")
		}
		learn(clone, 30, 40)
		if !slices.Equal(m.Predict(x, true).mean[0].Data, later.mean[0].Data) {
			t.Error("the clone's labels changed the original")
		}
	})
}

func TestALearnerStartsWhereItsModelIs(t *testing.T) {
	x := clustered(400, 16, 8, 1, 11)
	eachProcess(t, x.Cols, func(t *testing.T, kernel Kernel, process Process) {
		// The candidates are the first 100. The others are learnt before the learner starts, or after.
		y, m := firstFeature(x), NewModel(process)
		m.Observe(x.Slice(100, 380), y.Slice(100, 380))
		l := NewLearner(m, x.Slice(0, 100), Plan{Strategy: NewEMOC(Goal{Power: 1})})
		l.Observe(slices.Repeat([]int{Outside}, 20), x.Slice(380, 400), y.Slice(380, 400))

		p := newPaper(priorOf(kernel, x), Sequence(100, 400))
		checkClose(t, "means", l.mean.Row(FirstAnswer), p.mean(widened(y.Transpose().Row(FirstAnswer)[100:]))[:100], 1e-3)
		checkClose(t, "scores", l.exactScores(), tabulate(100, func(j int) float64 {
			return p.response(j, l.reference) * math.Sqrt(2*p.variance(j)/math.Pi)
		}), 2e-3)
	})
}
