package al

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const testNoise = 0.1

// clustered returns unit rows, of which row i lies near centre i % clusters.
func clustered(rows, width, clusters int, scatter float64, seed uint64) Matrix {
	random := rand.New(rand.NewPCG(seed, 1))
	centres, x := NewMatrix(clusters, width), NewMatrix(rows, width)
	for i := range centres.Data {
		centres.Data[i] = float32(random.NormFloat64())
	}
	for i := range rows {
		for d, centre := range centres.Row(i % clusters) {
			x.Row(i)[d] = centre + float32(scatter*random.NormFloat64())
		}
		Normalize(x.Row(i))
	}
	return x
}

// answered is the targets of one image that has these answers.
func answered(answers ...float32) Matrix { return rowMatrix(append([]float32{1, 0, 0}, answers...)) }

// ofClass is the targets of one image when so many classes are known.
func ofClass(class, classes int) Matrix {
	answers := make([]float32, classes)
	answers[class] = 1
	return answered(answers...)
}

func (l *Learner) label(j int, y Matrix) { l.Observe([]int{j}, l.work.x.Gather([]int{j}), y) }

// exactScores evaluates the strategy for every candidate, with nothing deferred.
func (l *Learner) exactScores() []float32 {
	c := l.strategy.Criterion(l, nil)
	l.prepare(c)
	scores := make([]float32, l.candidates)
	for j := range scores {
		if scores[j] = c.Gain(j, l.variance[j]); c.Weights != nil {
			l.change.refresh([]int{j})
			scores[j] *= l.change.estimate(j)
		}
	}
	return scores
}

// paper is a Gaussian process evaluated from scratch in float64, by the textbook formulas.
type paper struct {
	// prior is κ among all images, and gain is (K+sI)⁻¹k(x), a column an image.
	prior, gain, covariance *mat.Dense
}

func priorOf(kernel Kernel, x Matrix) *mat.Dense {
	rows := make([][]float64, x.Rows)
	for i := range rows {
		rows[i] = widened(x.Row(i))
	}
	prior := mat.NewDense(x.Rows, x.Rows, nil)
	prior.Apply(func(i, j int, _ float64) float64 {
		if linear, ok := kernel.(Linear); ok {
			return floats.Dot(rows[i], rows[j]) + float64(linear.Bias)
		}
		distance := floats.Distance(rows[i], rows[j], 2)
		return math.Exp(-float64(kernel.(RBF).Gamma) * distance * distance / 2)
	}, prior)
	return prior
}

func newPaper(prior *mat.Dense, labelled []int) paper {
	n, all := len(labelled), prior.RawMatrix().Rows
	k, among := mat.NewDense(n, all, nil), mat.NewSymDense(n, nil)
	for a, i := range labelled {
		k.SetRow(a, prior.RawRowView(i))
		for b, j := range labelled {
			among.SetSym(a, b, prior.At(i, j))
		}
	}
	for a := range n {
		among.SetSym(a, a, among.At(a, a)+testNoise)
	}
	p := paper{prior: prior, gain: new(mat.Dense), covariance: new(mat.Dense)}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(among) || cholesky.SolveTo(p.gain, k) != nil {
		panic("K + sI is singular")
	}
	p.covariance.Mul(k.T(), p.gain)
	p.covariance.Sub(prior, p.covariance)
	return p
}

func (p paper) mean(y []float64) []float64 {
	var mean mat.VecDense
	mean.MulVec(p.gain.T(), mat.NewVecDense(len(y), y))
	return mean.RawVector().Data
}

func (p paper) variance(j int) float64 { return p.covariance.At(j, j) }

// response is R_1(j), the mean over the reference of |c(x,j)/(v+s)|.
func (p paper) response(j int, reference []int) (mean float64) {
	for _, x := range reference {
		mean += math.Abs(p.covariance.At(j, x)) / (p.variance(j) + testNoise)
	}
	return mean / float64(len(reference))
}

func widened(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}

func tabulate(n int, f func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// checkClose fails unless every error is within a share of the largest wanted magnitude.
func checkClose(t *testing.T, what string, got []float32, want []float64, share float64) {
	t.Helper()
	worst := floats.Distance(widened(got), want, math.Inf(1)) / floats.Norm(want, math.Inf(1))
	t.Logf("%s: worst error %.1e of the largest value", what, worst)
	if within := worst <= share && !floats.HasNaN(widened(got)); !within {
		t.Errorf("%s: the worst error is %.1e of the largest value, above %.0e", what, worst, share)
	}
}
