package al

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func namedLearner(name string, x Matrix) *Learner {
	method := Methods[slices.IndexFunc(Methods, func(m Method) bool { return m.Name == name })]
	return NewLearner(NewModel(NewExact(RBF{Gamma: 1}, testNoise)), x, Plan{Strategy: method.New(Goal{Classes: true, Power: 1})})
}

// pairStatistics gives EGAL's α, and each image's density.
func pairStatistics(cosine *mat.Dense) (alpha float64, density []float64) {
	n := cosine.RawMatrix().Rows
	others := func(j int) []float64 { return slices.Delete(slices.Clone(cosine.RawRowView(j)), j, j+1) }
	var pairs []float64
	for j := range n {
		pairs = append(pairs, others(j)...)
	}
	mean, sd := stat.PopMeanStdDev(pairs, nil)
	alpha = mean - sd/2
	return alpha, tabulate(n, func(j int) float64 {
		return floats.Sum(slices.DeleteFunc(others(j), func(c float64) bool { return c < alpha }))
	})
}

func nearestLabelled(cosine *mat.Dense, labelled []int) []float64 {
	return tabulate(cosine.RawMatrix().Rows, func(j int) float64 {
		return slices.Max(append(gather(cosine.RawRowView(j), labelled), -1))
	})
}

func TestBaselinesScoreByTheirFormulas(t *testing.T) {
	const classes = 3
	x, labelled := clustered(80, 6, classes, 1, 12), Sequence(0, 11)
	p, cosine := newPaper(priorOf(RBF{Gamma: 1}, x), labelled), priorOf(Linear{}, x)
	member := func(c int) []float64 {
		return tabulate(len(labelled), func(i int) float64 { return map[bool]float64{true: 1}[i%classes == c] })
	}
	signedMeans := func(j int) []float64 {
		return tabulate(classes, func(c int) float64 {
			y := member(c)
			floats.AddConst(-0.5, y)
			return 2 * p.mean(y)[j]
		})
	}
	gap := func(values []float64) float64 {
		slices.Sort(values)
		return values[classes-1] - values[classes-2]
	}
	scaled := func(values []float64, j int) float64 {
		return (values[j] - slices.Min(values)) / (slices.Max(values) - slices.Min(values))
	}
	_, density := pairStatistics(cosine)
	nearest := nearestLabelled(cosine, labelled)

	seen := mat.NewDense(len(labelled), x.Cols, widened(x.Gather(labelled).Data))
	centre := mat.NewVecDense(x.Cols, tabulate(x.Cols, func(d int) float64 { return stat.Mean(mat.Col(nil, d, seen), nil) }))
	var scatter mat.SymDense
	stat.CovarianceMatrix(&scatter, seen, nil)
	scatter.ScaleSym(float64(len(labelled)-1), &scatter)
	for d := range x.Cols {
		scatter.SetSym(d, d, scatter.At(d, d)+testNoise)
	}
	var root mat.Cholesky
	root.Factorize(&scatter)
	squaredDistance := func(from []float64) float64 {
		return math.Pow(stat.Mahalanobis(mat.NewVecDense(x.Cols, from), centre, &root), 2)
	}

	for name, formula := range map[string]func(j int) float64{
		"variance": p.variance,
		"entropy":  p.variance,
		"emc": func(j int) float64 {
			return (1 + floats.Norm(mat.Col(nil, j, p.gain), 1)) / (p.variance(j) + testNoise) * math.Sqrt(2*p.variance(j)/math.Pi)
		},
		"density":           func(j int) float64 { return scaled(density, j) },
		"density-diversity": func(j int) float64 { return (1 - scaled(nearest, j) + scaled(density, j)) / 2 },
		"diversity":         func(j int) float64 { return 1 - scaled(nearest, j) },
		"mahalanobis": func(j int) float64 {
			return testNoise * (squaredDistance(widened(x.Row(j))) - squaredDistance(make([]float64, x.Cols)))
		},
		"gp-unc": func(j int) float64 {
			mu := signedMeans(j)
			return -slices.Min(tabulate(classes, func(c int) float64 { return math.Abs(mu[c]) })) / math.Sqrt(p.variance(j)+testNoise)
		},
		"margin": func(j int) float64 { return -gap(signedMeans(j)) / 2 },
		"pknn": func(j int) float64 {
			similarity := tabulate(classes, func(c int) float64 { return stat.Mean(gather(p.prior.RawRowView(j), labelled), member(c)) })
			return -gap(similarity) / floats.Sum(similarity)
		},
	} {
		l := namedLearner(name, x)
		for _, j := range labelled {
			l.label(j, ofClass(j%classes, min(j+1, classes)))
			l.Choose(1, nil, Any)
		}
		checkClose(t, name, l.exactScores(), tabulate(x.Rows, formula), 1e-3)
	}
}

func TestEGALTakesTheDensestImageFarFromTheLabelled(t *testing.T) {
	x := clustered(80, 6, 3, 1, 13)
	cosine := priorOf(Linear{}, x)
	beta, density := pairStatistics(cosine)
	picks := query(namedLearner("egal", x), 30, func(int) Matrix { return ofClass(0, 1) })
	for n, pick := range picks {
		nearest := nearestLabelled(cosine, picks[:n])
		left := slices.DeleteFunc(Sequence(0, x.Rows), func(j int) bool { return slices.Contains(picks[:n], j) })
		if m := slices.Sorted(slices.Values(gather(nearest, left))); m[0] > beta {
			beta = m[len(m)/4]
		}
		left = slices.DeleteFunc(left, func(j int) bool { return nearest[j] > beta })
		if want := left[floats.MaxIdx(gather(density, left))]; pick != want {
			t.Fatalf("pick %d is %d, not %d", n, pick, want)
		}
	}
}
