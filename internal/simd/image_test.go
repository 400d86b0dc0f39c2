package simd

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func randomIntegers[T uint8 | int16 | int32](random *rand.Rand, n, low, high int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(low + random.IntN(high-low+1))
	}
	return values
}

// imageOutputs runs every image kernel on rows of n pixels. Each output has spare room, which shows a write past its end.
func imageOutputs(n int) map[string]any {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	outputs := map[string]any{}
	bytes := func(name string, size int) []uint8 {
		outputs[name] = make([]uint8, size+64)
		return outputs[name].([]uint8)[:size]
	}
	words := func(name string) []int16 {
		outputs[name] = make([]int16, n+32)
		return outputs[name].([]int16)[:n]
	}
	rows := 1 + n%7
	pixels := randomIntegers[uint8](random, 4*n*rows, 0, 255)
	coefficients := (*[64]int32)(randomIntegers[int32](random, 64, -4*n, 4*n))
	InverseDCT(bytes("8x8", 8*11), 11, coefficients)
	InverseDCT4(bytes("4x4", 4*11), 11, coefficients)
	FromYCbCr(bytes("colour", 4*n), pixels[:n], pixels[n:], pixels[2*n:], &ColourMatrix{-1188000, 76309, 104597, 25675, 53279, 132201})
	DoubleChroma(bytes("chroma", 2*n-2), pixels[:n], pixels[n:], 7, 8)

	filter, taps := NewFilter(n, 1+n%9), min(1+n%9, n)
	const filtered = 19
	for range filtered {
		filter.Add(random.IntN(n-taps+1), randomIntegers[int32](random, taps, -1<<19, 1<<20))
	}
	filter.Across(bytes("across", 4*filtered*rows), pixels, 4*n, rows)
	filter.Down(bytes("down", 4*filtered*n), randomIntegers[uint8](random, 4*n*n, 0, 255), 4*n, n)

	grey := randomIntegers[int16](random, 6*n+6, 0, 255*SubLevels)
	Luma(words("luma"), pixels)
	Halve(words("halve"), grey, 2*n+1)
	Median(words("median"), grey, 2*n+2)
	Derivatives(words("gradient"), words("laplacian"), grey, 2*n+2)
	outputs["count"] = CountApart(grey[:3*n], grey[3*n:], max(magnitude(int32(grey[0]-grey[3*n])), 1))
	return outputs
}

func TestImageKernelsGiveTheBytesOfTheirTwins(t *testing.T) {
	fastest := activeImage
	defer func() { activeImage = fastest }()
	for n := 1; n < 100; n++ {
		activeImage = portableImage
		want := imageOutputs(n)
		activeImage = fastest
		for kernel, got := range imageOutputs(n) {
			if !reflect.DeepEqual(got, want[kernel]) {
				t.Fatalf("%s of %d pixels gives %v, want %v", kernel, n, got, want[kernel])
			}
		}
	}
}

func TestTracingGivesTheLanesOfItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	got := new(Tracer)
	// Each step leads to one of the first eight places, and a tenth of them ask for a retry.
	for place := range got.Steps {
		next := random.IntN(8)
		if place < 8 {
			next = place
		}
		got.Steps[place] = uint64(NextSlot*min(place/8, 1)+next-place) | uint64(place%10/9)*Retry
		got.TableOf[place] = uint32(next) << RunBits
	}
	for _, table := range [][]uint16{got.Runs[:], got.Codes[:]} {
		for i := range table {
			table[i] = uint16(random.IntN(32)<<PlaceBits + random.IntN(256))
		}
	}
	data := (*[TracedBytes + 8]byte)(randomIntegers[uint8](random, TracedBytes+8, 0, 255))
	lanes := []uint64{0, 1000*NextSlot + 12345<<PlaceBits, 2000*NextSlot + 777<<PlaceBits + 3}
	want, wantLanes := new(*got), slices.Clone(lanes)
	got.Trace(lanes, 500, data)
	traceGo(want, wantLanes, 500, data)
	if !slices.Equal(lanes, wantLanes) || got.Output != want.Output {
		t.Errorf("the lanes are %x, want %x; the same output: %v", lanes, wantLanes, got.Output == want.Output)
	}
}

func TestTheMedianFilterMatchesSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		square, got := randomIntegers[int16](random, 9, 0, 20), []int16{0}
		Median(got, square, 3)
		if want := slices.Sorted(slices.Values(square))[4]; got[0] != want {
			t.Fatalf("the median of %v is %d, want %d", square, got[0], want)
		}
	}
}
