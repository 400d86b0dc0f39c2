package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// eachSet runs a test with each set of kernels that this processor has.
func eachSet(t *testing.T, sets []kernelSet, test func(t *testing.T)) {
	t.Helper()
	defer func(set kernelSet) { active = set }(active)
	for _, active = range sets {
		t.Run(active.name, test)
	}
}

func allSets() []kernelSet { return append(supported(), portable) }

// normal returns a view, with a gap after each row, of normally distributed numbers.
func normal(random *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols+3)
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64())
	}
	return m.ColRange(1, 1+cols)
}

func seeded(t *rapid.T) *rand.Rand { return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)) }

func exactDot(x, y []float32) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

func near(t rapid.TB, what string, got float32, want, tolerance float64) {
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Helper()
		t.Fatalf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestTheFastestSetIsChosen(t *testing.T) {
	if want := allSets()[0].name; Name() != want {
		t.Fatalf("chose %s, want %s", Name(), want)
	}
}

func TestAWrongSetIsPassedOver(t *testing.T) {
	wrong, right := portable, portable
	wrong.gelu, right.name = func([]float32) {}, "right"
	if got := choose([]kernelSet{wrong, right}).name; got != "right" {
		t.Fatalf("chose %s", got)
	}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	eachSet(t, supported(), func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			draw := func(name string, most int) int { return rapid.IntRange(1, most).Draw(t, name) }
			size := shape{draw("rows", 13), panel * draw("panels", 9), rotation * draw("rotations", 7)}
			if err := active.check(size, rapid.Uint64().Draw(t, "seed")); err != nil {
				t.Fatal(err)
			}
		})
	})
}

func TestVectorFunctionsTakeAnyLength(t *testing.T) {
	eachSet(t, allSets(), func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			n := rapid.IntRange(0, 150).Draw(t, "n")
			m := normal(seeded(t), 2, n)
			x, y := m.Row(0), m.Row(1)
			near(t, "Dot", Dot(x, y), exactDot(x, y), 1e-4)

			const guard = 7
			sum, scaled := append(slices.Clone(y), guard), append(slices.Clone(y), guard)
			Axpy(2, x, sum)
			Scale(scaled, 2, x)
			for i := range x {
				near(t, "Axpy", sum[i], 2*float64(x[i])+float64(y[i]), 1e-5)
				near(t, "Scale", scaled[i], 2*float64(x[i]), 0)
			}
			if sum[n] != guard || scaled[n] != guard {
				t.Fatal("wrote past the end")
			}
		})
	})
}

func TestActivationsOverTheirWholeRange(t *testing.T) {
	x := []float32{float32(math.Inf(-1)), -1e30, 1e30}
	for v := float32(-100); v < 100; v += 0.03 {
		x = append(x, v)
	}
	eachSet(t, allSets(), func(t *testing.T) {
		exp, gelu := slices.Clone(x), slices.Clone(x[1:])
		Exp(exp)
		GELU(gelu)
		for i, v := range x {
			want := math.Exp(min(max(float64(v), -87), 88))
			near(t, "Exp", exp[i], want, 1e-5*want)
		}
		for i, v := range x[1:] {
			near(t, "GELU", gelu[i], float64(v)*math.Erfc(-float64(v)/math.Sqrt2)/2, 3e-6)
		}
	})
}

func TestSoftmaxIgnoresPaddingAndLevel(t *testing.T) {
	eachSet(t, allSets(), func(t *testing.T) {
		x := slices.Repeat([]float32{float32(math.Inf(-1))}, 2*block)
		x[3], x[20] = 1000, 999
		near(t, "the sum", SoftmaxWeights(x), 1+1/math.E, 1e-6)
		near(t, "the second weight", x[20], 1/math.E, 1e-6)
	})
}

func TestLayerNormKeepsItsPrecisionFarFromZero(t *testing.T) {
	eachSet(t, allSets(), func(t *testing.T) {
		for _, pairs := range []int{5, 40} {
			x, twos := slices.Repeat([]float32{9999, 10001}, pairs), slices.Repeat([]float32{2, 2}, pairs)
			LayerNorm(x, x, twos, twos, 3)
			near(t, "the low value", x[0], 1, 1e-5)
			near(t, "the high value", x[len(x)-1], 3, 1e-5)
		}
	})
}
