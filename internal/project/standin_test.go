package project

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"labeler/internal/features"
	"labeler/internal/question"
)

// stoppedWithStandIn returns a project that has stopped after some labels, and the ages that it last predicted.
func stoppedWithStandIn(t *testing.T) (*fixture, map[question.ImageID]float64) {
	usual := leastForStandIn
	leastForStandIn = 0
	t.Cleanup(func() { leastForStandIn = usual })
	f := newFixture(t, 60)
	f.labelAges(1, 25)
	ages := map[question.ImageID]float64{}
	for i, age := range f.predictedAges() {
		ages[question.ImageID(i+1)] = age
	}
	f.stop()
	return f, ages
}

// suggestionsBeforeAFit opens the project without running it.
func (f *fixture) suggestionsBeforeAFit() map[question.ImageID]float64 {
	var err error
	f.Project, err = Open(f.t.Context(), f.options)
	must(f.t, err)
	f.stop = func() { must(f.t, f.Close()) }
	suggested := map[question.ImageID]float64{}
	for range 8 {
		if task := f.next(1); task.Suggestion != nil {
			guess, _ := task.Suggestion.For(1)
			suggested[task.Image.ID] = guess.Value
		}
	}
	return suggested
}

func TestTheLastModelSuggestsUntilTheFirstFit(t *testing.T) {
	f, ages := stoppedWithStandIn(t)
	suggested := f.suggestionsBeforeAFit()
	if len(suggested) == 0 {
		t.Fatal("nothing was suggested")
	}
	for id, age := range suggested {
		if math.Abs(age-ages[id]) > 1 {
			t.Errorf("image %d: %v, and %v before the restart", id, age, ages[id])
		}
	}

	must(t, f.ChangeSettings(t.Context(), func(s *question.Settings) error { s.Excluded = []question.PersonID{1}; return nil }))
	f.restart()
	for range 8 {
		if task := f.next(2); task.Suggestion != nil {
			t.Fatalf("after the fit, labels that no longer count suggest %v", task.Suggestion)
		}
	}
}

func TestAnUnsuitableLastModelIsNotUsed(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"damaged": func(f *fixture) {
			path := filepath.Join(CacheDir(f.options.Dir), standInName)
			data, err := os.ReadFile(path)
			must(f.t, err)
			data[len(data)/2] ^= 1
			must(f.t, os.WriteFile(path, data, 0o644))
		},
		"other features": func(f *fixture) {
			list, err := os.ReadFile(features.PathList(f.options.Catalog.Features))
			must(f.t, err)
			row := func(i int) []float32 { return []float32{1, 2, 3, 4, 5, 6, 7, float32(i)} }
			must(f.t, features.WriteNumPy(f.options.Catalog.Features, strings.Fields(string(list)), 8, row))
		},
		"other question": func(f *fixture) {
			f.suggestionsBeforeAFit()
			must(f.t, f.ChangeQuestions(f.t.Context(), func(qs *question.Questions) error { (*qs)[0].Max = 500; return nil }))
			f.stop()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := stoppedWithStandIn(t)
			change(f)
			if suggested := f.suggestionsBeforeAFit(); len(suggested) > 0 {
				t.Errorf("it suggests %v", suggested)
			}
		})
	}
}
