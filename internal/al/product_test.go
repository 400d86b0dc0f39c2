package al

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestProductsMatchTheirDefinition(t *testing.T) {
	size := rapid.SampledFrom([]int{0, 1, 3, 5, 17, 70, 150})
	rapid.Check(t, func(t *rapid.T) {
		width := size.Draw(t, "width")
		a := clustered(size.Draw(t, "a"), width+2, 2, 1, 1).Columns(1, width+1)
		b := clustered(size.Draw(t, "b"), width, 2, 1, 2)
		for name, got := range map[string]Matrix{"Product": Product(a, b), "Multiply": Multiply(a, b.Transpose())} {
			for i := range a.Rows {
				for j := range b.Rows {
					var want float32
					for d := range width {
						want += a.At(i, d) * b.At(j, d)
					}
					if math.Abs(float64(got.At(i, j)-want)) > 1e-5 {
						t.Fatalf("%s is %v at (%d, %d), not %v", name, got.At(i, j), i, j, want)
					}
				}
			}
		}
	})
}

func TestNeighboursAreExactAmongFewAndNearlySoAmongMany(t *testing.T) {
	const k = 10
	for rows, want := range map[int]float64{500: 1, 20_000: 0.9} {
		x := clustered(rows, 24, 100, 0.6, 14)
		queries := x.Slice(0, 100)
		dots, recall := Product(queries, x), 0.0
		for q, nearest := range NewNeighbours(x).Nearest(queries, k) {
			if nearest[0] != q || len(nearest) != k {
				t.Fatalf("the neighbours of %d are %v", q, nearest)
			}
			for _, row := range Best(dots.Row(q), k, 0, Any) {
				if slices.Contains(nearest, row) {
					recall++
				}
			}
		}
		if recall /= k * 100; recall < want {
			t.Errorf("among %d rows the recall is %v", rows, recall)
		}
	}
}
