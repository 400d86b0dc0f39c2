package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"labeler/internal/db"
	"labeler/internal/question"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	parser, err := newParser(console{})
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range parser.Model.Children {
		if !strings.Contains(command.Detail, "\tlabeler "+command.Name) {
			t.Errorf("the help of %s has no example", command.Name)
		}
	}
}

func TestQuestionFlags(t *testing.T) {
	got, err := questionFlags{
		Classes:   []string{`species = deer, "fox, red",a=b,`, "product"},
		Slider:    []string{"age=-5:60:0.5"},
		Landmarks: []string{"pose=nose, tail"},
	}.questions()
	want := question.Questions{
		{ID: 1, Name: "species", Kind: question.Classes, Classes: []question.Class{{ID: 1, Name: "deer"}, {ID: 2, Name: "fox, red"}, {ID: 3, Name: "a=b"}}},
		{ID: 2, Name: "product", Kind: question.Classes, Open: true},
		{ID: 3, Name: "age", Kind: question.Slider, Min: -5, Max: 60, Step: 0.5},
		{ID: 4, Name: "pose", Kind: question.Landmarks, Points: []string{"nose", "tail"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadQuestionFlagsSayWhy(t *testing.T) {
	for reason, flags := range map[string]questionFlags{
		"age=0:60":      {Slider: []string{"age=0-60"}},
		"not a number":  {Slider: []string{"age=0:1,5"}},
		"must be below": {Slider: []string{"age=NaN:1"}},
		"given twice":   {Slider: []string{"age=0:1"}, Classes: []string{"Age=young"}},
		"a button":      {Classes: []string{"species=fox,unnameable"}},
		"species=deer":  {Classes: []string{"deer,fox"}},
	} {
		if _, err := flags.questions(); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%v: got %v, want %q", flags, err, reason)
		}
	}
}

func TestTheProjectIsNamedAfterTheImages(t *testing.T) {
	here := filepath.Join(t.TempDir(), "here")
	for images, want := range map[string]string{
		"a/photos/": "photos.labeler", here + "/.": "here.labeler", "s3://bucket/traps/?region=x": "traps.labeler",
	} {
		if got, err := (projectFlag{}).dirFor(images); got != want || err != nil {
			t.Errorf("%s: got %s, %v", images, got, err)
		}
	}
}

func TestCommandsTakeTheOnlyProject(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, step := range []struct{ want, thenCreate string }{{"no project", "a.labeler"}, {"a.labeler", "b.labeler"}, {"several", "c"}} {
		got, err := projectFlag{}.existingDir()
		if got != step.want && (err == nil || !strings.Contains(err.Error(), step.want)) {
			t.Errorf("got %q, %v; want %q", got, err, step.want)
		}
		if err := os.Mkdir(step.thenCreate, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(step.thenCreate, db.FileName), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
