package simd

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
)

// choose returns the first set that agrees with the portable twins on this processor.
func choose(sets []kernelSet) kernelSet {
	for _, set := range sets {
		// This shape takes every kernel through its unrolled loop and its tail.
		err := set.check(shape{rows: 7, outputs: 5 * panel, inputs: 3 * rotation}, 0)
		if err == nil {
			return set
		}
		slog.Warn("using slower arithmetic", "error", err)
	}
	return portable
}

// shape is the size of a product. outputs is a multiple of 16, and inputs of 64.
type shape struct{ rows, outputs, inputs int }

// check runs every kernel of the set, and its twin, on the same random numbers.
func (s *kernelSet) check(size shape, seed uint64) error {
	twins := portable
	if s.int8 != nil {
		twins.int8 = s.int8.twins()
	}
	if s.paired != nil {
		twins.paired = s.paired.twins()
	}
	got, want := s.exercise(size, seed), twins.exercise(size, seed)
	for kernel := range want {
		for i, v := range want[kernel] {
			if !(math.Abs(float64(got[kernel][i]-v)) <= 1e-4*(1+math.Abs(float64(v)))) {
				return fmt.Errorf("the %s kernel for %s gives %g in place of %g", s.name, kernel, got[kernel][i], v)
			}
		}
	}
	return nil
}

// exercise returns the output of every kernel.
func (s *kernelSet) exercise(size shape, seed uint64) map[string][]float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	// Sums of eighths are exact in any order, so that both sides round to the same integers.
	draw := func(rows, cols int) Matrix {
		m := NewMatrix(rows, cols)
		for i := range m.Data {
			m.Data[i] = float32(random.IntN(65)-32) / 8
		}
		return m
	}
	n := size.inputs + block
	x, y, rows, integers := draw(1, n).Data, draw(1, n).Data, draw(3, n+1), make([]int16, whole(n)+4)
	for i := range integers {
		integers[i] = int16(64 * y[i%n])
	}
	var dots [4]int32
	s.dotsInt16(&dots, integers[4:], integers, 1)
	outputs := map[string][]float32{
		"dot products": {s.dot(x, y), s.absDot(x, y), s.squareDot(x, y), float32(dots[0]), float32(dots[1]), float32(dots[2]), float32(dots[3])},
	}
	record := func(kernel string, start []float32, change func(out []float32)) {
		outputs[kernel] = slices.Clone(start)
		change(outputs[kernel])
	}
	record("axpy", x, func(out []float32) { s.axpy(3, y, out) })
	record("scale", x, func(out []float32) { s.scale(out, 3, y) })
	record("combine", x, func(out []float32) { s.combine(out, y[:3], rows.Data, rows.Stride) })
	record("layer norm", x, func(out []float32) { s.layerNorm(out, x, y, rows.Data[:n], 0.5) })
	record("exp", x, s.exp)
	record("gelu", x, s.gelu)
	record("softmax", slices.Concat([]float32{0, 0, 0}, rows.Data), func(out []float32) { s.softmax(out[:3], out[3:], rows.Stride, n) })

	a, b, c := draw(size.rows, size.inputs), draw(size.outputs, size.inputs), draw(size.rows, size.outputs)
	bias, packed := c.Row(0), new(Packed)
	s.set(packed, b.ColRange(1, b.Cols))
	record("transpose", b.Data[:8*panel], func(out []float32) { s.transpose(out, b.Data, b.Stride) })
	integerKernels := map[string]*int8Kernels{"integer products": s.int8}
	if size.inputs%PairedInputs == 0 {
		integerKernels["paired products"] = s.paired
	}
	for _, add := range []bool{false, true} {
		record(fmt.Sprint("products, adding ", add), c.Data, func(out []float32) {
			s.mul(AsMatrix(out, c.Rows, c.Cols), a.ColRange(1, a.Cols), packed, bias, add)
		})
		for name, k := range integerKernels {
			if k == nil {
				continue
			}
			record(fmt.Sprint(name, ", adding ", add), c.Data, func(out []float32) {
				var left Quantized
				right := s.pack(k, b)
				left.Set(a, right)
				MulInt8(AsMatrix(out, c.Rows, c.Cols), &left, right, bias, add)
			})
		}
	}
	return outputs
}
