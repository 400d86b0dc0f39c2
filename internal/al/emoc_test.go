package al

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// eachProcess runs a test for the three exact forms of the model.
func eachProcess(t *testing.T, width int, test func(t *testing.T, kernel Kernel, process Process)) {
	rbf, linear := RBF{Gamma: 1}, Linear{Bias: 1}
	t.Run("rbf", func(t *testing.T) { test(t, rbf, NewExact(rbf, testNoise)) })
	t.Run("linear", func(t *testing.T) { test(t, linear, NewExact(linear, testNoise)) })
	t.Run("lsr", func(t *testing.T) { test(t, linear, NewLSR(linear, testNoise, width)) })
}

// query has the learner choose and learn n candidates one by one.
func query(l *Learner, n int, targets func(j int) Matrix) (labelled []int) {
	for range n {
		j := l.Choose(1, nil, func(j int) bool { return !slices.Contains(labelled, j) })[0]
		l.label(j, targets(j))
		labelled = append(labelled, j)
	}
	return labelled
}

func TestSlidersMatchThePaperAfter500Updates(t *testing.T) {
	x := clustered(600, 40, 12, 0.8, 1)
	value := func(j int) float32 { return x.At(j, 0) + 3*x.At(j, 1)*x.At(j, 2) }
	eachProcess(t, x.Cols, func(t *testing.T, kernel Kernel, process Process) {
		l := NewLearner(NewModel(process), x, Plan{Strategy: NewEMOC(Goal{Power: 1})})
		labelled := query(l, 500, func(j int) Matrix { return answered(value(j)) })

		p := newPaper(priorOf(kernel, x), labelled)
		mean := p.mean(tabulate(500, func(i int) float64 { return float64(value(labelled[i])) }))
		checkClose(t, "tracked means", l.mean.Row(FirstAnswer), mean, 1e-3)
		checkClose(t, "predicted means", process.Mean(x).Transpose().Row(FirstAnswer), mean, 1e-3)
		checkClose(t, "variances", l.variance, tabulate(x.Rows, p.variance), 1e-3)
		checkClose(t, "scores", l.exactScores(), tabulate(x.Rows, func(j int) float64 {
			return p.response(j, l.reference) * math.Sqrt(2*p.variance(j)/math.Pi)
		}), 2e-3)
	})
}

// winChance integrates the chance that draw c is the largest.
func winChance(means []float64, c int, variance float64) float64 {
	return quad.Fixed(func(z float64) float64 {
		density := distuv.UnitNormal.Prob(z)
		for k, mu := range means {
			if k != c {
				density *= distuv.UnitNormal.CDF(z + (means[c]-mu)/math.Sqrt(variance))
			}
		}
		return density
	}, -6, 6, 40, nil, 0)
}

func TestClassesMatchThePaperAfter500Updates(t *testing.T) {
	// Cluster 5 is unnameable, and the other classes are discovered one by one.
	const classes = 5
	x := clustered(600, 40, classes+1, 2, 2)
	eachProcess(t, x.Cols, func(t *testing.T, kernel Kernel, process Process) {
		l := NewLearner(NewModel(process), x, Plan{Strategy: NewEMOC(Goal{Classes: true, Power: 1}), Reference: Reference{Size: 100}})
		var found []int
		labelled := query(l, 500, func(j int) Matrix {
			if j%6 == classes {
				return rowMatrix(append([]float32{1, 1, 1}, make([]float32, len(found))...))
			}
			if !slices.Contains(found, j%6) {
				found = append(found, j%6)
			}
			return ofClass(slices.Index(found, j%6), len(found))
		})

		p := newPaper(priorOf(kernel, x), labelled)
		var means [][]float64
		for _, class := range append(found, classes) {
			means = append(means, p.mean(tabulate(500, func(i int) float64 {
				return map[bool]float64{true: 1, false: -1}[labelled[i]%6 == class]
			})))
		}
		lastFound := tabulate(x.Rows, func(j int) float64 { return (means[classes-1][j] + float64(l.mean.At(Ones, j))) / 2 })
		checkClose(t, "the last new class's means", l.mean.Row(FirstAnswer+classes-1), lastFound, 1e-3)
		checkClose(t, "scores", l.exactScores(), tabulate(x.Rows, func(j int) float64 {
			mu := tabulate(classes+1, func(c int) float64 { return means[c][j] })
			var loss, density float64
			for c := range classes {
				chance := winChance(mu, c, p.variance(j))
				loss += (chance*math.Abs(mu[c]-1) + (1-chance)*math.Abs(mu[c]+1)) / classes
			}
			for _, r := range l.reference {
				density += max(p.prior.At(r, j), 0) / 100
			}
			return p.response(j, l.reference) * loss * density * (1 - winChance(mu, classes, p.variance(j)))
		}), 1e-2)
	})
}

func TestClosedFormScoreMatchesRefittingForEveryLabel(t *testing.T) {
	x, kernel := clustered(20, 8, 4, 0.7, 3), RBF{Gamma: 2}
	labelled, y := []int{0, 1, 2, 7}, []float64{0.5, -1, 2, 0}
	prior := priorOf(kernel, x)
	before := newPaper(prior, labelled)
	mean := before.mean(y)
	for _, power := range []float64{0.5, 1, 2, 3} {
		l := NewLearner(NewModel(NewExact(kernel, testNoise)), x, Plan{Strategy: NewEMOC(Goal{Power: power})})
		for i, j := range labelled {
			l.label(j, answered(float32(y[i])))
		}
		checkClose(t, fmt.Sprint("P = ", power), l.exactScores(), tabulate(x.Rows, func(j int) float64 {
			after := newPaper(prior, append(slices.Clone(labelled), j))
			label := distuv.Normal{Mu: mean[j], Sigma: math.Sqrt(before.variance(j))}
			change := func(answer float64) float64 {
				moved := floats.Distance(after.mean(append(slices.Clone(y), answer)), mean, power)
				return label.Prob(answer) * math.Pow(moved, power) / float64(x.Rows)
			}
			// The loss has a kink at the mean.
			return quad.Fixed(change, label.Mu-9*label.Sigma, label.Mu, 60, nil, 0) + quad.Fixed(change, label.Mu, label.Mu+9*label.Sigma, 60, nil, 0)
		}), 1e-4)
	}
}

func TestCentroidsServeAsTheReference(t *testing.T) {
	x, kernel := clustered(200, 16, 5, 0.3, 4), RBF{Gamma: 1}
	l := NewLearner(NewModel(NewExact(kernel, testNoise)), x, Plan{Strategy: NewEMOC(Goal{Power: 1}), Reference: Reference{Size: 10, Centroids: true}})
	labelled := query(l, 40, func(int) Matrix { return answered(0) })
	if slices.Max(labelled) >= x.Rows {
		t.Fatalf("a centroid was chosen: %v", labelled)
	}
	centres := l.work.x.Gather(l.reference)
	for i, cell := range closest(x, centres) {
		if cosine := Product(x.Slice(i, i+1), centres).At(0, cell); cosine < 0.6 {
			t.Fatalf("row %d has the cosine %v to its nearest centroid", i, cosine)
		}
	}
	p := newPaper(priorOf(kernel, l.work.x), labelled)
	checkClose(t, "scores", l.exactScores(), tabulate(x.Rows, func(j int) float64 {
		return p.response(j, l.reference) * math.Sqrt(2*p.variance(j)/math.Pi)
	}), 1e-3)
}
