package al

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWinChancesMatchSampling(t *testing.T) {
	const draws = 30_000
	random := rand.New(rand.NewPCG(1, 1))
	for _, classes := range []int{1, 2, 3, 10, 81} {
		for _, sd := range []float64{1e-4, 0.1, 0.4, 3} {
			means := make([]float32, classes)
			for c := range means {
				means[c] = float32(0.3 * random.NormFloat64())
			}
			wins, draw := make([]float64, classes), make([]float64, classes)
			for range draws {
				for c, mu := range means {
					draw[c] = float64(mu) + sd*random.NormFloat64()
				}
				wins[floats.MaxIdx(draw)] += 1.0 / draws
			}
			chances := make([]float32, classes)
			WinChances(chances, means, float32(sd*sd))
			if worst := floats.Distance(widened(chances), wins, math.Inf(1)); worst > 0.01 {
				t.Errorf("%d classes, sd %v: off by %.3f", classes, sd, worst)
			}
		}
	}
}
