package simulate

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

// clusters is a set of four classes with a slider, and a fifth cluster of junk. Its last quarter is the test split.
func clusters(rows int) *Set {
	const width, count = 16, 5
	set := &Set{Questions: question.Questions{
		{ID: 1, Name: "kind", Kind: question.Classes, Classes: []question.Class{{ID: 1, Name: "<b>"}, {ID: 2, Name: "b"}, {ID: 3, Name: "c"}, {ID: 4, Name: "d"}}},
		{ID: 2, Name: "size", Kind: question.Slider, Max: 10},
	}}
	random, x := rand.New(rand.NewPCG(1, 1)), al.NewMatrix(rows, width)
	for row := range rows {
		cluster := row % count
		for d := range width {
			x.Row(row)[d] = float32(0.1 * random.NormFloat64())
		}
		x.Row(row)[cluster]++
		truth := question.Verdict{Answers: question.Answers{{Question: 1, Class: question.ClassID(cluster + 1)}, {Question: 2, Value: float64(cluster)}}}
		if cluster == count-1 {
			truth = question.Verdict{Unnameable: true}
		}
		set.Items = append(set.Items, Item{Truth: truth, Test: row >= rows*3/4})
	}
	set.Views = []al.View{{Name: "class", Width: width, Row: x.Row}}
	return set
}

func quick() Options {
	return Options{Strategies: []string{"auto", "random"}, Budget: 20, Repeats: 2, Seed: 1, Annotators: 1, ScoreEvery: 1}
}

func mustRun(t *testing.T, set *Set, options Options) *Result {
	t.Helper()
	result, err := Run(t.Context(), set, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCurvesHaveAnEntryAQueryAndRepeat(t *testing.T) {
	result := mustRun(t, clusters(200), quick())
	auto := result.Strategies[0]
	for _, curve := range [][]float64{auto.Error, auto.Unnameable, auto.ClassesFound, auto.OtherErrors["RMSE"]} {
		if len(curve) != 20 {
			t.Fatalf("a curve has %d entries", len(curve))
		}
	}
	if auto.Error[0] < 0.7 || last(auto.Error) > 0 || last(auto.ClassesFound) != 4 || auto.ClassesFound[0]+auto.Unnameable[0] != 1 {
		t.Errorf("auto did %+v", auto)
	}
	if !reflect.DeepEqual(result, mustRun(t, clusters(200), quick())) {
		t.Error("the same seed gave another result")
	}
}

func TestTestImagesAreNeverQueried(t *testing.T) {
	set := clusters(40)
	for row := range set.Items {
		set.Items[row].Test = row%5 == 0
	}
	for _, change := range []func(*Options){
		func(*Options) {},
		func(o *Options) { o.Audits = true },
		func(o *Options) { o.Audits, o.Annotators = true, 7 },
		func(o *Options) { o.Annotators = 100 },
	} {
		options := quick()
		options.Budget = 1000
		change(&options)
		for _, o := range mustRun(t, set, options).Strategies {
			if len(o.Error) != 32 || slices.Min(o.Error) != 1 || last(o.ClassesFound) != 3 || last(o.Unnameable) != 8 {
				t.Errorf("with %+v, %s did %+v", options, o.Name, o)
			}
		}
	}
}

func TestAuditsCountButDoNotReachTheSelectingModel(t *testing.T) {
	s := &simulation{Set: clusters(200), Options: quick()}
	s.Audits = true
	splits, err := s.prepare()
	if err != nil {
		t.Fatal(err)
	}
	r := s.newRun("auto", splits[0])
	if _, err := r.play(t.Context()); err != nil {
		t.Fatal(err)
	}
	if len(r.examples[r.selecting]) != 16 || len(r.examples[r.exported]) != 20 {
		t.Errorf("the selecting model has %d labels and the exported %d", len(r.examples[r.selecting]), len(r.examples[r.exported]))
	}
}

func TestInitialLabelsAreFreeAndTheWholeCollectionEndsRight(t *testing.T) {
	set, options := clusters(40), quick()
	for row := range set.Items {
		set.Items[row].Test = false
	}
	options.Initial, options.ScoreAll, options.Bound = 30, true, true
	result := mustRun(t, set, options)
	if o := result.Strategies[1]; len(o.Error) != 10 || o.ClassesFound[0] != 4 || last(o.OtherErrors["RMSE"]) != 0 || *result.Bound != 0 {
		t.Errorf("random did %+v", o)
	}
}

func TestSparseScoringKeepsTheScoredPoints(t *testing.T) {
	options := quick()
	every := mustRun(t, clusters(100), options).Strategies[1].Error
	options.ScoreEvery = 6
	sparse := mustRun(t, clusters(100), options).Strategies[1].Error
	for _, queries := range []int{1, 6, 12, 20} {
		if sparse[queries-1] != every[queries-1] {
			t.Errorf("after %d queries: %v, not %v", queries, sparse[queries-1], every[queries-1])
		}
	}
	if want := (every[5] + every[11]) / 2; math.Abs(sparse[8]-want) > 1e-12 {
		t.Errorf("after 9 queries: %v, not %v", sparse[8], want)
	}
}

func TestMetrics(t *testing.T) {
	as := func(kind question.Kind) *question.Question {
		return &question.Question{ID: 1, Kind: kind, Classes: make([]question.Class, 3), Points: make([]string, 2)}
	}
	var s scored
	for i, given := range []question.ClassID{1, 1, 1, 1} {
		truth := question.Answer{Question: 1, Class: question.ClassID(1 + i/3), Value: 2, Points: []question.Point{{X: 3 * float64(i), Y: 4 * float64(i)}, {Hidden: true}}}
		s.truth = append(s.truth, question.Verdict{Answers: question.Answers{truth}})
		s.given = append(s.given, question.Prediction{Guesses: []question.Guess{{Answer: question.Answer{Question: 1, Class: given, Points: make([]question.Point, 2)}}}})
	}
	s.truth, s.given = append(s.truth, question.Verdict{Unnameable: true}), append(s.given, s.given[0])
	got := []float64{
		usualError(as(question.Classes), s), meanErrorByClass(as(question.Classes), s), usualError(as(question.Slider), s),
		usualError(as(question.Landmarks), s), meanMiss(as(question.Landmarks), s),
	}
	if want := []float64{0.25, 0.5, 2, 5, 7.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestComparisonWithRandom(t *testing.T) {
	result := Result{Strategies: []Outcome{{Name: "a", Error: []float64{1, 3, 1, 0}}, {Name: "random", Error: []float64{4, 2, 2, 2}}}}
	result.compare()
	if a := result.Strategies[0]; a.Rank != 1 || a.RelativeArea != 0.5 || a.MatchesRandom != 3 {
		t.Errorf("got %+v", a)
	}
}

func TestReportStandsAloneAndEscapesNames(t *testing.T) {
	var page bytes.Buffer
	if err := mustRun(t, clusters(60), quick()).WriteReport(&page); err != nil {
		t.Fatal(err)
	}
	if html := page.String(); strings.Count(html, "<svg") != 4 || strings.Contains(html, "<b>") || !strings.Contains(html, "&lt;b&gt;") {
		t.Errorf("the report has %d charts, or a class name unescaped", strings.Count(html, "<svg"))
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for field, change := range map[string]func(*Options){
		"budget":   func(o *Options) { o.Budget = 0 },
		"repeats":  func(o *Options) { o.Repeats = -1 },
		"strategy": func(o *Options) { o.Strategies = []string{"margin"} },
		"labels":   func(o *Options) { o.Initial = 1000 },
	} {
		options := quick()
		change(&options)
		if _, err := Run(t.Context(), clusters(20), options); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}
