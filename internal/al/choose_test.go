package al

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestDeferredUpdatesCatchUpAndHideNoGoodCandidate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		goal := Goal{Power: rapid.SampledFrom([]float64{1, 2}).Draw(t, "P")}
		x := clustered(300, 32, 20, 1, seed)
		newLearner := func() *Learner {
			return NewLearner(NewModel(NewExact(RBF{Gamma: 2}, testNoise)), x, Plan{Strategy: NewEMOC(goal), Reference: Reference{Size: 64}, Seed: seed})
		}
		lazy, eager := newLearner(), newLearner()
		lazy.change.lazy = true
		for range rapid.IntRange(1, maxPending+10).Draw(t, "labels") {
			j := rapid.IntRange(0, x.Rows-1).Draw(t, "labelled")
			lazy.label(j, answered(0))
			eager.label(j, answered(0))
			scores := eager.exactScores()
			if pick := lazy.Choose(1, nil, Any)[0]; scores[pick] < 0.99*slices.Max(scores) {
				t.Fatalf("picked a score of %v, and the best is %v", scores[pick], slices.Max(scores))
			}
		}
		got, want := widened(lazy.exactScores()), widened(eager.exactScores())
		if off := floats.Distance(got, want, math.Inf(1)) / slices.Max(want); off > 1e-4 {
			t.Fatalf("once caught up, the scores are off by %v", off)
		}
	})
}

func TestANarrowCopyChangesNoScore(t *testing.T) {
	x := clustered(narrowCells/128, 128, 20, 1, 15)
	eachProcess(t, x.Cols, func(t *testing.T, _ Kernel, process Process) {
		newLearner := func() *Learner {
			return NewLearner(NewModel(process.clone()), x, Plan{Strategy: NewEMOC(Goal{Power: 1}), Reference: Reference{Size: 16}})
		}
		narrow, full := newLearner(), newLearner()
		if full.work.narrow = nil; narrow.work.narrow == nil {
			t.Fatal("there is no narrow copy")
		}
		for _, j := range query(narrow, 20, func(int) Matrix { return answered(0) }) {
			full.label(j, answered(0))
		}
		checkClose(t, "scores", narrow.exactScores(), widened(full.exactScores()), 3e-3)
	})
}

func TestHeldImagesCountAsLabelled(t *testing.T) {
	x := clustered(200, 24, 20, 1, 5)
	eachProcess(t, x.Cols, func(t *testing.T, kernel Kernel, process Process) {
		l := NewLearner(NewModel(process), x, Plan{Strategy: NewEMOC(Goal{Power: 1})})
		prior := priorOf(kernel, x)
		seen := query(l, 5, func(int) Matrix { return answered(0) })
		var held []int
		for range 5 {
			picks := l.Choose(4, held, func(j int) bool { return !slices.Contains(seen, j) })
			for _, pick := range picks {
				taken := slices.Concat(seen, held)
				p := newPaper(prior, taken)
				scores := tabulate(x.Rows, func(j int) float64 {
					if slices.Contains(taken, j) {
						return 0
					}
					return p.response(j, l.reference) * math.Sqrt(p.variance(j))
				})
				if scores[pick] < 0.999*slices.Max(scores) {
					t.Errorf("with %d held, picked a score of %v, and the best is %v", len(held), scores[pick], slices.Max(scores))
				}
				held = append(held, pick)
			}
			// One is labelled out of turn, and one is given back.
			l.label(held[1], answered(0))
			seen, held = append(seen, held[1]), held[2:]
		}
		checkClose(t, "committed variances", l.variance, tabulate(x.Rows, newPaper(prior, seen).variance), 1e-4)
	})
}

func TestHoldingAWholeBurstLeavesVariancesRight(t *testing.T) {
	x, kernel := clustered(100, 16, 2, 1e-4, 6), RBF{Gamma: 1}
	l := NewLearner(NewModel(NewExact(kernel, testNoise)), x, Plan{Strategy: mostVariance{}})
	held := Sequence(0, 50)
	checkClose(t, "variances", l.condition(held).variance, tabulate(x.Rows, newPaper(priorOf(kernel, x), held).variance), 1e-3)
}

func TestTheSeedBreaksTiesUniformly(t *testing.T) {
	const seeds, candidates = 4000, 8
	var wins [candidates]int
	for seed := range uint64(seeds) {
		wins[Best(make([]float32, candidates), 1, seed, Any)[0]]++
	}
	if slices.Min(wins[:]) < 420 || slices.Max(wins[:]) > 580 {
		t.Errorf("wins are %v", wins)
	}
}

func TestBestIsTheStartOfASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOf(rapid.SampledFrom([]float32{-1, 0, 0.5, 2, 3})).Draw(t, "scores")
		k, open := rapid.IntRange(0, 6).Draw(t, "k"), func(i int) bool { return i%3 > 0 }
		want := gather(scores, slices.DeleteFunc(Sequence(0, len(scores)), func(i int) bool { return !open(i) }))
		slices.Sort(want)
		slices.Reverse(want)
		if got := gather(scores, Best(scores, k, 1, open)); !slices.Equal(got, want[:min(k, len(want))]) {
			t.Fatalf("got %v of %v", got, want)
		}
	})
}
