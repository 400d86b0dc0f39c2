package simd

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLearnerKernelsMatchTheirTwins(t *testing.T) {
	defer func(set kernelSet) { active = set }(active)
	for _, active = range append(supported(), portable) {
		rapid.Check(t, func(t *rapid.T) {
			n, count := rapid.IntRange(0, 300).Draw(t, "n"), rapid.IntRange(0, 4).Draw(t, "rows")
			floats := func(n int) []float32 { return rapid.SliceOfN(rapid.Float32Range(-1, 1), n, n).Draw(t, "values") }
			x, y, factors, rows := floats(n), floats(n), floats(count), floats(count*(n+3))
			check := func(name string, got, want, tolerance float32) {
				if math.Abs(float64(got-want)) > float64(tolerance) {
					t.Fatalf("%s %s is %v, not %v", active.name, name, got, want)
				}
			}
			check("SquareDot", SquareDot(x, y), squareDotGo(x, y), 1e-3)
			check("AbsDot", AbsDot(x, y), absDotGo(x, y), 1e-3)
			integers := rapid.SliceOfN(rapid.Int16(), 4*n, 4*n).Draw(t, "integers")
			var dots, want [4]int32
			DotsInt16(&dots, integers[:whole(n)], integers, n)
			if dotsInt16Go(&want, integers[:whole(n)], integers, n); dots != want {
				t.Fatalf("%s DotsInt16 is %v, not %v", active.name, dots, want)
			}
			got := slices.Clone(x)
			Combine(got, factors, rows, n+3)
			combineGo(x, factors, rows, n+3)
			for i := range x {
				check("Combine", got[i], x[i], 1e-5)
			}
		})
	}
}
