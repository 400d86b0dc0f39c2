package likeness

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

const copyEvery = 50

// clustered returns rows around some centres. Every copyEvery-th is a near-copy of the one before it.
func clustered(rows, width, centres int) al.View {
	random := rand.New(rand.NewPCG(1, 2))
	data := simd.NewMatrix(centres+rows, width)
	for row := range data.Rows {
		scale := 1.0
		if row >= centres {
			base := (row - centres) % centres
			scale = 0.6
			if (row-centres)%copyEvery == 1 {
				base = row - 1
				scale = 0.25
			}
			copy(data.Row(row), data.Row(base))
		}
		for i := range width {
			data.Row(row)[i] += float32(scale * random.NormFloat64())
		}
	}
	return al.View{Width: width, Row: func(row int) []float32 { return data.Row(centres + row) }}
}

// search returns how many of the planted pairs are judged duplicates, and how many others are.
func search(t testing.TB, rows int, view al.View) (planted, others int) {
	codes, err := encode(t.Context(), rows, view)
	if err != nil {
		t.Fatal(err)
	}
	found, _ := nearest(t.Context(), codes)
	pairs, _ := candidates(t.Context(), found, view)
	for _, p := range pairs {
		switch {
		case judge(p, item{Image: question.Image{Source: 1}}, item{Image: question.Image{Source: 2}}) != duplicate:
		case p.a%copyEvery == 0 && p.b == p.a+1:
			planted++
		default:
			others++
		}
	}
	return planted, others
}

func TestCopiesAreFoundInSmallAndLargePools(t *testing.T) {
	for _, rows := range []int{500, 20_000} {
		if planted, others := search(t, rows, clustered(rows, 192, 7)); planted < rows/copyEvery*99/100 || others > 0 {
			t.Errorf("%d rows: %d of %d copies, and %d other pairs", rows, planted, rows/copyEvery, others)
		}
	}
}

func BenchmarkSearchAMillion(b *testing.B) {
	const rows = 1_000_000
	view := clustered(rows, 384, 100)
	for b.Loop() {
		planted, others := search(b, rows, view)
		b.ReportMetric(float64(planted)/(rows/copyEvery), "recall")
		b.ReportMetric(float64(others), "false-pairs")
	}
}

func TestAFixedCamerasFramesMustBeOneExposure(t *testing.T) {
	noon := time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)
	frame := func(source question.ImageID, at time.Time, sequence int) item {
		return item{question.Image{Source: source, CapturedAt: at, Sequence: sequence}, true}
	}
	for name, c := range map[string]struct {
		other item
		want  verdict
	}{
		"a second later":       {frame(2, noon.Add(time.Second), 1), distinct},
		"next in its burst":    {frame(2, noon, 2), distinct},
		"of the same film":     {frame(1, noon, 1), distinct},
		"at the same time":     {frame(2, noon, 1), askPixels},
		"a copy with no clock": {item{Image: question.Image{Source: 2}}, askPixels},
	} {
		if got := judge(pair{distance: 0.001, share: 0.01}, frame(1, noon, 1), c.other); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}

func TestPixelsTellABirdFromAnotherExposure(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var scene, brighter thumbnail
	for i := range scene {
		scene[i] = uint8(40 + random.IntN(120))
		brighter[i] = uint8(1.2*float64(scene[i]) + 2*random.Float64())
	}
	bird := scene
	bird[500] -= 12
	if !scene.matches(&brighter) || scene.matches(&bird) || scene.matches(nil) {
		t.Errorf("brighter: %v; with a bird: %v", scene.matches(&brighter), scene.matches(&bird))
	}
}

func TestArrangeKeepsClustersTogether(t *testing.T) {
	const count, centres = 49, 4
	view := clustered(count, 64, centres)
	codes, _ := encode(t.Context(), count, view)
	var rows, clusters []int32
	for row := int32(2); row < count; row++ {
		rows = append(rows, row)
	}
	arrange(rows, codes, nil)
	for _, row := range rows {
		clusters = append(clusters, row%centres)
	}
	if runs := slices.Compact(clusters); len(runs) > centres+1 || len(slices.Compact(slices.Sorted(slices.Values(rows)))) != count-2 {
		t.Errorf("the order %v runs through the clusters %v", rows, runs)
	}
}

func TestRunsStandInForEventsWithoutAClock(t *testing.T) {
	paths := []string{"a/IMG_0001.JPG", "a/IMG_0019.JPG", "a/IMG_0020.JPG", "a/IMG_0040.JPG", "b/IMG_0002.JPG", "a/IMG_0003.JPG", "a1/x.jpg", "a1/y.jpg"}
	itemOf := func(row int32) item {
		id := question.ImageID(row + 1)
		return item{question.Image{ID: id, Source: id, Path: paths[row]}, row != 5}
	}
	pairs := []pair{{a: 1, b: 2, share: 0.2}, {a: 2, b: 3, share: 0.2}, {a: 0, b: 4, share: 0.2}}
	links := slices.DeleteFunc(runLinks(len(paths), itemOf, pairs), func(link [2]question.ImageID) bool { return link[0] == link[1] })
	if want := [][2]question.ImageID{{1, 2}, {2, 3}}; !slices.Equal(links, want) {
		t.Errorf("got %v, want %v", links, want)
	}
}

func TestAMajorityHasEachBitThatMostCodesHave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var codes []code
	var rows []int32
	for row := range int32(centreSample) {
		codes = append(codes, code{random.Uint64(), random.Uint64(), 0, 1<<64 - 1})
		rows = append(rows, row)
		centre := majority(rows, codes)
		for i := range codeBits {
			votes := 0
			for _, c := range codes {
				votes += int(c[i/64] >> (i % 64) & 1)
			}
			if set := centre[i/64]>>(i%64)&1 == 1; set != (2*votes > len(rows)) {
				t.Fatalf("bit %d has %d votes of %d, and is set: %v", i, votes, len(rows), set)
			}
		}
	}
}
