package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func transposed(m Matrix) Matrix {
	out := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			out.Row(j)[i] = v
		}
	}
	return out
}

func TestProductsOfAnyShape(t *testing.T) {
	eachSet(t, allSets(), func(t *testing.T) {
		var packed Packed
		rapid.Check(t, func(t *rapid.T) {
			draw := func(name string, small, large int) int {
				return rapid.OneOf(rapid.IntRange(0, small), rapid.IntRange(0, small), rapid.Just(large)).Draw(t, name)
			}
			rows, outputs, inputs := draw("rows", 13, band+1), draw("outputs", 40, 83), draw("inputs", 20, slab+5)
			random, add := seeded(t), rapid.Bool().Draw(t, "add")
			a, b, c := normal(random, rows, inputs), normal(random, outputs, inputs), normal(random, rows+1, outputs)
			bias, before := normal(random, 1, outputs).Row(0), slices.Clone(c.Data)
			if rapid.Bool().Draw(t, "by columns") {
				packed.SetColumns(transposed(b))
			} else {
				packed.Set(b)
			}
			map[bool]func(c, a Matrix, b *Packed, bias []float32){false: Mul, true: MulAdd}[add](c.RowRange(0, rows), a, &packed, bias)
			for at, got := range c.Data {
				want, i, j := float64(before[at]), at/c.Stride, at%c.Stride
				if i < rows && j < outputs {
					want = map[bool]float64{true: want}[add] + float64(bias[j]) + exactDot(a.Row(i), b.Row(j))
				}
				near(t, "a cell", got, want, 1e-3)
			}
		})
	})
}

func TestMismatchedShapesPanic(t *testing.T) {
	defer func() {
		if recover() != mismatch {
			t.Fatal("a matrix without its data reached the kernels")
		}
	}()
	short := NewMatrix(2, 4)
	short.Rows++
	Mul(NewMatrix(3, panel), short, Pack(NewMatrix(panel, 4)), nil)
}

// int8Sets returns this processor's integer kernels, and the twins of every format.
func int8Sets() []kernelSet {
	sets := slices.DeleteFunc(supported(), func(set kernelSet) bool { return set.int8 == nil })
	for name, f := range map[string]*format{"narrow": &narrow, "unsigned": &unsigned, "signed": &signed, "paired": &paired} {
		set := portable
		set.name, set.int8 = name, f.twins()
		if f.paired {
			set.int8, set.paired = unsigned.twins(), f.twins()
		}
		sets = append(sets, set)
	}
	return sets
}

// checkInt8 compares A·Bᵀ with the truth, allowing a share of the product of the rows' lengths.
func checkInt8(t rapid.TB, a, b Matrix, share float64) {
	var left Quantized
	right := PackWeights(b)
	left.Set(a, right)
	c := NewMatrix(a.Rows, b.Rows)
	MulInt8(c, &left, right, nil, false)
	for i := range a.Rows {
		for j, got := range c.Row(i) {
			x, y := a.Row(i), b.Row(j)
			near(t, "a cell", got, exactDot(x, y), share*math.Sqrt(exactDot(x, x)*exactDot(y, y)))
		}
	}
}

func TestInt8ProductsSurviveOutliersAndZeros(t *testing.T) {
	eachSet(t, int8Sets(), func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 0))
		a, b := normal(random, band+2, 3*rotation), normal(random, 5*panel, 3*rotation)
		a.Row(0)[5], b.Row(0)[70] = 300, -300
		clear(a.Row(1))
		clear(b.Row(1))
		checkInt8(t, a, b, 0.012)
	})
}

// Parallel rows reach the Cauchy–Schwarz bound, and rows that are flat once rotated their peaks too.
func TestInt8ProductsCannotOverflow(t *testing.T) {
	eachSet(t, int8Sets(), func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			m := normal(seeded(t), panel, rotation*rapid.IntRange(1, 5).Draw(t, "rotations"))
			filled := rapid.IntRange(1, m.Cols).Draw(t, "filled")
			flat := append(slices.Repeat([]float32{1}, filled), make([]float32, m.Cols-filled)...)
			rotateGo(m.Row(0), flat)
			Scale(m.Row(1), -1, m.Row(0))
			checkInt8(t, m.RowRange(0, 4), m, 0.05)
		})
	})
}

func TestRowsMayBeRotatedBeforehand(t *testing.T) {
	eachSet(t, int8Sets(), func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 0))
		a, b := normal(random, 60, rotation), normal(random, 2*panel, rotation)
		want, got := NewMatrix(a.Rows, b.Rows), NewMatrix(a.Rows, b.Rows)
		var left Quantized
		right := PackInt8(b)
		left.Set(a, right)
		MulInt8(want, &left, right, nil, false)

		for _, m := range []Matrix{a, b} {
			for i := range m.Rows {
				Rotate(m.Row(i))
			}
		}
		right.SetRotated(b)
		left.SetRotated(a, right)
		MulInt8(got, &left, right, nil, false)
		if !slices.Equal(got.Data, want.Data) {
			t.Error("the products differ")
		}
	})
}

func TestColumnsRotateAsRowsDo(t *testing.T) {
	eachSet(t, int8Sets(), func(t *testing.T) {
		m := normal(rand.New(rand.NewPCG(4, 0)), 2*rotation, 19)
		want := transposed(m)
		Rotate(want.Data)
		RotateColumns(m)
		for i, got := range transposed(m).Data {
			near(t, "a value", got, float64(want.Data[i]), 1e-4)
		}
	})
}

func TestPairedProductsEqualPlainOnes(t *testing.T) {
	plain := paired
	plain.paired = false
	eachSet(t, slices.DeleteFunc(int8Sets(), func(set kernelSet) bool { return set.paired == nil }), func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			random, inputs := seeded(t), PairedInputs*rapid.IntRange(1, 4).Draw(t, "groups")
			a, b := normal(random, 7, inputs), normal(random, 4*panel, inputs)
			// Rows that are flat once rotated take every sum of two bytes to its limit.
			for i, sign := range []float32{1, -1} {
				flat := slices.Repeat([]float32{sign}, inputs)
				rotateGo(a.Row(i), flat)
				rotateGo(b.Row(i), flat)
			}
			product := func(k *int8Kernels) []float32 {
				var left Quantized
				c, right := NewMatrix(a.Rows, b.Rows), active.pack(k, b)
				left.Set(a, right)
				MulInt8(c, &left, right, nil, false)
				return c.Data
			}
			unpaired := *active.int8
			unpaired.format = &plain
			if !slices.Equal(product(active.paired), product(&unpaired)) {
				t.Fatal("the products differ")
			}
		})
	})
}

func TestInt8SoftmaxProducts(t *testing.T) {
	eachSet(t, int8Sets(), func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 0))
		for _, keys := range []int{block, rotation, 272} {
			scores, values := normal(random, 7, keys), normal(random, keys, 5*panel)
			clear(scores.Row(0)) // Even weights, with a constant column, make the largest sums.
			for i := range keys {
				values.Row(i)[0] = 1
			}
			var left Quantized
			var right PackedInt8
			right.SetColumns(values)
			left.SetSoftmax(transposed(transposed(scores)), &right)
			c, columns := NewMatrix(scores.Rows, values.Cols), transposed(values)
			MulInt8(c, &left, &right, nil, false)
			for i := range c.Rows {
				sum := float64(SoftmaxWeights(scores.Row(i)))
				for j, got := range c.Row(i) {
					near(t, "a cell", got, exactDot(scores.Row(i), columns.Row(j))/sum, 0.07)
				}
			}
		}
	})
}
