package question

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func testQuestions(t testing.TB) Questions {
	var qs Questions
	species := qs.Add(Question{Name: "species", Kind: Classes})
	for _, name := range []string{"deer", "fox", "007"} {
		if _, err := species.AddClass(name); err != nil {
			t.Fatal(err)
		}
	}
	qs.Add(Question{Name: "age", Kind: Slider, Max: 60})
	qs.Add(Question{Name: "pose", Kind: Landmarks, Points: []string{"nose", "tail"}})
	return qs
}

var testImage = Image{Width: 40, Height: 20}

func TestBadAnswersNameTheirField(t *testing.T) {
	qs := testQuestions(t)
	for body, field := range map[string]string{
		`{}`:                         "answers",
		`{"colour": "red"}`:          "colour",
		`{"species": "wolf"}`:        "species",
		`{"species": 7}`:             "species",
		`{"species": {"id": 4}}`:     "species",
		`{"species": {"id": 1.5}}`:   "species",
		`{"age": 60.5}`:              "age",
		`{"age": -1}`:                "age",
		`{"age": "12"}`:              "age",
		`{"Age": 1, "age": 2}`:       "age",
		`{"pose": [1, 2]}`:           "pose",
		`{"pose": {"ear": [1, 2]}}`:  "pose.ear",
		`{"pose": {"tail": [1, 2]}}`: "pose.nose",
		`{"pose": {"nose": [1]}}`:    "pose.nose",
		`{"pose": {"nose": [1, 2], "tail": [1, 21]}}`: "pose.tail",
	} {
		var wire map[string]any
		if err := json.Unmarshal([]byte(body), &wire); err != nil {
			t.Fatal(err)
		}
		answers, err := qs.ParseAnswers(wire)
		if err == nil {
			err = qs.Check(Verdict{Answers: answers}, testImage)
		}
		if e, ok := errors.AsType[*Error](err); !ok || e.Field != field || e.Code != Invalid {
			t.Errorf("%s: got %v, want an error about %s", body, err, field)
		}
	}
	if qs.Check(Verdict{Answers: Answers{{Question: 2, Value: math.NaN()}}}, testImage) == nil {
		t.Error("NaN passed the check")
	}
}

func TestAnswersSurviveTheAPIForm(t *testing.T) {
	qs := testQuestions(t)
	rapid.Check(t, func(t *rapid.T) {
		nose := Point{X: rapid.Float64Range(0, 40).Draw(t, "x"), Y: rapid.Float64Range(0, 20).Draw(t, "y")}
		want := Verdict{Answers: Answers{
			{Question: 1, Class: ClassID(rapid.IntRange(1, 3).Draw(t, "class"))},
			{Question: 2, Value: rapid.Float64Range(0, 60).Draw(t, "age")},
			{Question: 3, Points: []Point{nose, {Hidden: true}}},
		}}
		unsure := rapid.IntRange(0, 2).Draw(t, "unsure")
		want.Answers[unsure] = Answer{Question: QuestionID(unsure + 1), CantTell: true}

		got, err := qs.ParseAnswers(qs.FormatAnswers(want.Answers))
		if err != nil || !want.Equal(Verdict{Answers: got}) || qs.Check(want, testImage) != nil {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestOldNamesAndIDsFollowRenamesAndMerges(t *testing.T) {
	qs := testQuestions(t)
	q := qs.ByName("species")
	if err := errors.Join(q.RenameClass(1, "roe deer"), q.MergeClass(1, 2), q.MergeClass(2, 3), qs.Validate()); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"deer", "roe deer", "FOX", " 007 "} {
		if got := q.ClassByName(name); got != 3 {
			t.Errorf("%q is class %d, want 3", name, got)
		}
	}
	stored := Verdict{Answers: Answers{{Question: 1, Class: 1}}}
	if got := qs.Resolve(stored); got.Answers[0].Class != 3 || stored.Answers[0].Class != 1 {
		t.Errorf("resolved to %+v, leaving %+v", got, stored)
	}
}

func TestUnusableQuestionsAreRefused(t *testing.T) {
	for want, q := range map[string]Question{
		`"source"`:      {Name: "Source", Kind: Classes},
		`"age_sd"`:      {Name: "age_sd", Kind: Classes},
		`"nose_x"`:      {Name: "face", Kind: Landmarks, Points: []string{"nose"}},
		`"a_file_name"`: {Name: "a_file_name", Kind: Classes},
		"minimum":       {Name: "size", Kind: Slider, Min: math.NaN(), Max: 1},
		"step":          {Name: "size", Kind: Slider, Max: 1, Step: 2},
		"skeleton":      {Name: "leg", Kind: Landmarks, Points: []string{"hip"}, Skeleton: [][2]int{{0, 1}}},
		"button":        {Name: "kind", Kind: Classes, Classes: []Class{{ID: 1, Name: "Unnameable"}}},
		"control":       {Name: "a\nb", Kind: Classes},
	} {
		qs := testQuestions(t)
		qs.Add(q)
		if err := qs.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", q.Name, err, want)
		}
	}
}

func TestEnsureOnlyAdds(t *testing.T) {
	qs := testQuestions(t)
	if _, err := qs.Ensure(Question{Name: "AGE", Kind: Slider, Min: -5, Max: 10}); err != nil {
		t.Fatal(err)
	}
	if _, err := qs.Ensure(Question{Name: "species", Kind: Classes, Classes: []Class{{ID: 1, Name: "boar"}, {ID: 2, Name: "deer"}}}); err != nil {
		t.Fatal(err)
	}
	if age := qs.ByID(2); len(qs) != 3 || age.Min != -5 || age.Max != 60 || qs[0].ClassByName("deer") != 1 || qs[0].ClassByName("boar") != 4 {
		t.Errorf("got %+v", qs)
	}
	if _, err := qs.Ensure(Question{Name: "age", Kind: Classes}); err == nil {
		t.Error("a slider became a class question")
	}
}
