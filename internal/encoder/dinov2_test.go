package encoder

import (
	"encoding/json"
	"image"
	"image/color"
	"math"
	"os"
	"reflect"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/simd"
)

// drawn returns a disc on gradients and a chessboard, as a view into a larger image.
func drawn(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(-3, -2, width+5, height))
	for y := range height {
		for x := range width {
			red := x / 2
			if (x-90)*(x-90)+(y-70)*(y-70) < 50*50 {
				red = 230
			}
			img.SetNRGBA(x, y, color.NRGBA{uint8(red), uint8(y), uint8((x/20 + y/30) % 2 * 200), 255})
		}
	}
	return img.SubImage(image.Rect(0, 0, width, height)).(*image.NRGBA)
}

// ramps returns an image that has nothing but smooth slopes.
func ramps(side int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			level := uint8(min(2*y, 2*(side-y)) + x/8)
			img.SetNRGBA(x, y, color.NRGBA{level, level, level, 255})
		}
	}
	return img
}

func defaultModel(t *testing.T, precision Precision) *Model {
	t.Helper()
	dir, err := Locate(t.Context(), "", nil)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	m, err := Load(dir, precision)
	must(t, err)
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func cosine(x, y []float32) float64 {
	return float64(simd.Dot(x, y)) / math.Sqrt(float64(simd.Dot(x, x)*simd.Dot(y, y)))
}

// bench/reference_views.py wrote the expected values: every 16th of each vector.
func TestFloat32MatchesTransformers(t *testing.T) {
	var cases []struct {
		Width, Height int
		Views         map[string][]float64
	}
	text, err := os.ReadFile("testdata/transformers.json")
	must(t, err)
	must(t, json.Unmarshal(text, &cases))
	m := defaultModel(t, Float32)
	for _, c := range cases {
		img := drawn(c.Width, c.Height)
		for _, view := range append(m.Embed(img).Views, Vector{"patch 20 after block 3", m.Dense(img, 1, 3)[1].Row(20)}) {
			name, got := view.Name, view.Values
			for i := 0; i < len(got); i += 16 {
				if want := c.Views[name][i/16]; !(math.Abs(float64(got[i])-want) < 1e-3) {
					t.Fatalf("%dx%d: %s[%d] is %v, want %v", c.Width, c.Height, name, i, got[i], want)
				}
			}
		}
	}
	if id, err := ID(""); id != m.ID() {
		t.Errorf("the model is %s, but was announced as %s (%v)", m.ID(), id, err)
	}
}

func TestInt8StaysCloseToFloat32(t *testing.T) {
	exact, quick := defaultModel(t, Float32), defaultModel(t, Int8)
	for _, img := range []*image.NRGBA{drawn(168, 140), drawn(84, 28), ramps(224), image.NewNRGBA(image.Rect(0, 0, 112, 112))} {
		want := exact.Embed(img)
		for _, got := range quick.Embed(img).Views {
			if c := cosine(got.Values, want.View(got.Name)); !(c > 0.97) {
				t.Errorf("%v: %s has cosine %v", img.Rect.Size(), got.Name, c)
			}
		}
	}
}

func TestAnImageDoesNotDependOnOthers(t *testing.T) {
	for _, precision := range []Precision{Float32, Int8} {
		dir := encodertest.OfWidth(t, 1, 64)
		load := func() *Model {
			m, err := Load(dir, precision)
			must(t, err)
			return m
		}
		shared := load()
		var workers sync.WaitGroup
		for _, img := range []*image.NRGBA{drawn(70, 56), image.NewNRGBA(image.Rect(0, 0, 70, 56)), drawn(56, 70), drawn(14, 14)} {
			want := load().Embed(img)
			workers.Go(func() {
				for range 5 {
					if !reflect.DeepEqual(shared.Embed(img), want) {
						t.Errorf("the views of a %v image changed", img.Rect.Size())
					}
				}
			})
		}
		workers.Wait()
	}
}

func TestInputSize(t *testing.T) {
	for _, c := range [][4]int{{224, 224, 224, 224}, {32, 32, 224, 224}, {4000, 3000, 252, 196}, {1, 9000, 14, 3584}} {
		if w, h := InputSize(c[0], c[1], 256); w != c[2] || h != c[3] {
			t.Errorf("%dx%d became %dx%d", c[0], c[1], w, h)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 20000)
		w, h := InputSize(side.Draw(t, "w"), side.Draw(t, "h"), 256)
		if patches := w * h / PatchSize / PatchSize; w%PatchSize != 0 || h%PatchSize != 0 || patches < 110 || patches > 272 {
			t.Fatalf("%dx%d", w, h)
		}
	})
}
