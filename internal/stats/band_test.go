package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

const draws = 2000

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func sample(n int, draw func() Misses) []Misses {
	images := make([]Misses, n)
	for i := range images {
		images[i] = draw()
	}
	return images
}

func coin(rng *rand.Rand, p float64) func() Misses {
	return func() Misses {
		if rng.Float64() < p {
			return Misses{1}
		}
		return Misses{0}
	}
}

// sliderLaws draw misses whose RMSE is 1.
func sliderLaws(rng *rand.Rand) map[string]func() Misses {
	return map[string]func() Misses{
		"normal":  func() Misses { return Misses{math.Abs(rng.NormFloat64())} },
		"laplace": func() Misses { return Misses{rng.ExpFloat64() / math.Sqrt2} },
		"one in twenty is four times as far off": func() Misses {
			miss := math.Abs(rng.NormFloat64()) / math.Sqrt(0.95+0.05*16)
			if rng.Float64() < 0.05 {
				miss *= 4
			}
			return Misses{miss}
		},
	}
}

// poses draws eight distances that share most of their variation; the median is 1.
func poses(rng *rand.Rand) func() Misses {
	return func() Misses {
		shared, misses := rng.NormFloat64(), make(Misses, 8)
		for i := range misses {
			misses[i] = math.Exp(shared + 0.5*rng.NormFloat64())
		}
		return misses
	}
}

func coverage(m Metric, n int, truth float64, draw func() Misses) float64 {
	held := 0
	for range draws {
		if b := m.Band(sample(n, draw)); b.Low <= truth && truth <= b.High {
			held++
		}
	}
	return float64(held) / draws
}

func TestErrorRateBandHolds92To98Percent(t *testing.T) {
	rng := seeded()
	for _, n := range []int{60, 100, 250} {
		for _, p := range []float64{0.02, 0.05, 0.1, 0.3, 0.6, 0.9} {
			if c := coverage(ErrorRate, n, p, coin(rng, p)); c < 0.92 || c > 0.98 {
				t.Errorf("%d audits, error %v: coverage %v", n, p, c)
			}
		}
	}
}

func TestRMSEBandHoldsUnderHeavyTails(t *testing.T) {
	for _, name := range []string{"normal", "laplace", "one in twenty is four times as far off"} {
		for _, n := range []int{60, 200} {
			c := coverage(RMSE, n, 1, sliderLaws(seeded())[name])
			t.Log(name, n, c)
			if c < 0.9 || c > 0.995 {
				t.Errorf("%s, %d audits: coverage %v", name, n, c)
			}
		}
	}
}

func TestMedianBandAllowsForPointsErringTogether(t *testing.T) {
	for _, n := range []int{10, 60} {
		if c := coverage(MedianDistance, n, 1, poses(seeded())); c < 0.92 || c > 0.98 {
			t.Errorf("%d audits: coverage %v", n, c)
		}
	}
}

func TestProportionMatchesScipy(t *testing.T) {
	// scipy.stats.binomtest(7, 60).proportion_ci(method="wilson")
	if b := Proportion(7, 60); math.Abs(b.Low-0.0576772064005603) > 1e-9 || math.Abs(b.High-0.2217878802417086) > 1e-9 {
		t.Errorf("got %+v", b)
	}
}

func TestBandsAreOrderedAndFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metric := rapid.SampledFrom([]Metric{ErrorRate, RMSE, MedianDistance}).Draw(t, "metric")
		values := []float64{0, 1}
		if metric != ErrorRate {
			values = append(values, 1e-6, 1.001, 3, 1e9)
		}
		var images []Misses
		for _, v := range rapid.SliceOfN(rapid.SampledFrom(values), 2, 40).Draw(t, "misses") {
			images = append(images, Misses{v})
		}
		b := metric.Band(images)
		if ordered := 0 <= b.Low && b.Low <= b.Value && b.Value <= b.High; !ordered || math.IsInf(b.High, 0) {
			t.Fatalf("got %+v", b)
		}
	})
}
