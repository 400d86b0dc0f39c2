package encoder

import (
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/encoder/hub"
)

// siglipReference is what bench/reference_views.py got from transformers.
type siglipReference struct {
	Drawn, Black []float32
	Sentences    map[string][]float32
	Tokens       map[string][]int // without the padding
}

func publishedSigLIP(t *testing.T) (dir string, want siglipReference) {
	t.Helper()
	dir, err := LocateSigLIP(t.Context(), "", hub.Bar(nil))
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	must(t, readJSON("testdata", "siglip.json", &want))
	return dir, want
}

var leastCosine = map[Precision]float64{Float32: 0.9999, Int8: 0.99}

func TestSigLIPsImageTowerMatchesTransformers(t *testing.T) {
	dir, want := publishedSigLIP(t)
	for precision, least := range leastCosine {
		m, err := LoadSigLIP(dir, precision)
		must(t, err)
		drawnCosine := cosine(m.Embed(drawn(224, 224)).View(WordsView), want.Drawn)
		blackCosine := cosine(m.Embed(image.NewNRGBA(image.Rect(0, 0, 224, 224))).View(WordsView), want.Black)
		if !(min(drawnCosine, blackCosine) > least) {
			t.Errorf("precision %d: cosines of %v and %v", precision, drawnCosine, blackCosine)
		}
		if id, err := SigLIPID(""); id != m.ID() {
			t.Errorf("the model is %s, but was announced as %s (%v)", m.ID(), id, err)
		}
	}
}

func TestSigLIPsTextTowerMatchesTransformers(t *testing.T) {
	dir, want := publishedSigLIP(t)
	for precision, least := range leastCosine {
		text, err := LoadText(dir, precision)
		must(t, err)
		for sentence, vector := range want.Sentences {
			if c := cosine(text.Embed(sentence), vector); !(c > least) {
				t.Errorf("precision %d: %q has cosine %v", precision, sentence, c)
			}
		}
		for sentence, ids := range want.Tokens {
			padded := slices.Concat(ids, slices.Repeat([]int{1}, 64-len(ids)))
			if got := text.Tokens(sentence); !slices.Equal(got, padded) {
				t.Errorf("%q became %v, want %v", sentence, got, ids)
			}
		}
	}
}

func TestAnyTextHasAVector(t *testing.T) {
	text, err := LoadText(encodertest.TinySigLIP(t, 1), Int8)
	must(t, err)
	for _, sentence := range []string{"", "\x00", "\xff\xfe", "</s>", "＜0x41＞", strings.Repeat("long ", 1000)} {
		if vector := text.Embed(sentence); !(cosine(vector, vector) > 0.99) {
			t.Errorf("%q gave %v", sentence, vector)
		}
	}
}

func TestEachFamilyRefusesTheOther(t *testing.T) {
	_, errImage := LoadSigLIP(encodertest.Tiny(t, 1), Int8)
	_, errMain := Load(encodertest.TinySigLIP(t, 1), Int8)
	for _, err := range []error{errImage, errMain} {
		if err == nil || !strings.Contains(err.Error(), "not supported") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEveryEncoderKeepsToTheInterface(t *testing.T) {
	first, err := Load(encodertest.Tiny(t, 1), Int8)
	must(t, err)
	second, err := LoadSigLIP(encodertest.TinySigLIP(t, 1), Int8)
	must(t, err)
	for _, e := range []Encoder{first, second} {
		size := e.InputSize(400, 300)
		got := e.Embed(drawn(size.X, size.Y))
		kept := slices.Concat(got.Views[0].Values, got.Patches.Data)
		other := e.Embed(image.NewNRGBA(image.Rectangle{Max: size}))
		if got.Patches.Rows != got.Grid.X*got.Grid.Y || slices.Equal(got.Views[0].Values, other.Views[0].Values) {
			t.Errorf("%s gave %d patches for %v, and the view %v", e.ID(), got.Patches.Rows, got.Grid, got.Views[0])
		}
		if !slices.Equal(kept, slices.Concat(got.Views[0].Values, got.Patches.Data)) {
			t.Errorf("%s: the next image overwrote the last one's embedding", e.ID())
		}
	}
}
