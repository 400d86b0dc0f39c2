package al

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestEvidenceGradientMatchesFiniteDifferences(t *testing.T) {
	const n = 30
	blocks := []Matrix{clustered(n, 8, 3, 0.5, 1), clustered(n, 5, 4, 0.5, 2)}
	e := NewEvidence(blocks, clustered(n, 2, 3, 0.3, 3))
	logLikelihood := func(logs []float64) float64 {
		a := mat.NewDense(n, n, nil)
		a.MulElem(priorOf(RBF{Gamma: float32(math.Exp(logs[0]))}, blocks[0]), priorOf(RBF{Gamma: float32(math.Exp(logs[1]))}, blocks[1]))
		for i := range n {
			a.Set(i, i, 1+math.Exp(logs[2]))
		}
		var misfit float64
		for output := range e.targets.Rows {
			y, alpha := mat.NewVecDense(n, widened(e.targets.Row(output))), new(mat.VecDense)
			if err := alpha.SolveVec(a, y); err != nil {
				t.Fatal(err)
			}
			misfit += mat.Dot(y, alpha)
		}
		logDet, _ := mat.LogDet(a)
		return -(n*math.Log(misfit) + logDet) / 2
	}
	want := fd.Gradient(nil, logLikelihood, []float64{0, -1, -2}, &fd.Settings{Formula: fd.Central, Step: 1e-2})
	got := make([]float64, 3)
	e.addGradient(got, Hyperparameters{Relevance: []float64{1, math.Exp(-1)}, Noise: math.Exp(-2)})
	if !floats.EqualApprox(got, want, 0.01) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPrincipalAxesSpanTheData(t *testing.T) {
	x := clustered(50, 20, 3, 0, 1)
	components := Product(x, principalAxes(x, 6))
	for i := range x.Rows {
		if length := floats.Norm(widened(components.Row(i)), 2); math.Abs(length-1) > 1e-3 {
			t.Fatalf("row %d keeps the length %v", i, length)
		}
	}
}
