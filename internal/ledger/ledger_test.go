package ledger

import (
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/schema"
)

func testQuestions() schema.Questions {
	return schema.Questions{
		{ID: 1, Name: "species", Kind: schema.Classes, Classes: []schema.Class{{ID: 1, Name: "deer"}, {ID: 2, Name: "fox"}, {ID: 3, Name: "boar"}}},
		{ID: 2, Name: "age", Kind: schema.Slider, Max: 60},
		{ID: 3, Name: "pose", Kind: schema.Landmarks, Points: []string{"nose"}},
	}
}

func says(answers ...schema.Answer) schema.Verdict { return schema.Verdict{Answers: answers} }
func class(id schema.ClassID) schema.Answer        { return schema.Answer{Question: 1, Class: id} }
func age(years float64) schema.Answer              { return schema.Answer{Question: 2, Value: years} }
func nose(p schema.Point) schema.Answer            { return schema.Answer{Question: 3, Points: []schema.Point{p}} }

func TestConsensusRule(t *testing.T) {
	unnameable, unsure := schema.Verdict{Unnameable: true}, schema.Answer{Question: 1, CantTell: true}
	hidden := schema.Point{Hidden: true}
	for name, c := range map[string]struct {
		labels []schema.Verdict
		want   schema.Verdict
	}{
		"majority":            {[]schema.Verdict{says(class(1)), says(class(2)), says(class(2))}, says(class(2))},
		"tie takes oldest":    {[]schema.Verdict{says(class(3)), says(class(2))}, says(class(3))},
		"median":              {[]schema.Verdict{says(age(9)), says(age(60)), says(age(10))}, says(age(10))},
		"one could tell":      {[]schema.Verdict{says(unsure), says(unsure), says(class(2))}, says(class(2))},
		"nobody could tell":   {[]schema.Verdict{says(unsure), says(unsure)}, says(unsure)},
		"half unnameable":     {[]schema.Verdict{unnameable, says(class(2))}, says(class(2))},
		"most unnameable":     {[]schema.Verdict{unnameable, says(class(2)), unnameable}, unnameable},
		"different questions": {[]schema.Verdict{says(age(0)), says(class(2))}, says(class(2), age(0))},
		"points":              {[]schema.Verdict{says(nose(schema.Point{X: 2})), says(nose(hidden)), says(nose(schema.Point{X: 4}))}, says(nose(schema.Point{X: 3}))},
		"mostly hidden":       {[]schema.Verdict{says(nose(hidden)), says(nose(hidden)), says(nose(schema.Point{X: 4}))}, says(nose(hidden))},
	} {
		l := &Ledger{questions: testQuestions()}
		for i, verdict := range c.labels {
			l.Append(schema.Label{Image: 1, Person: schema.PersonID(i + 1), Verdict: verdict})
		}
		if got := l.Consensus(1); !got.Equal(c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got.Verdict, c.want)
		}
	}
}

func TestRulingOutweighsVotesWhereItAnswers(t *testing.T) {
	l := &Ledger{questions: testQuestions()}
	l.Append(
		schema.Label{Image: 1, Person: 1, Verdict: says(class(1), age(5))},
		schema.Label{Image: 1, Person: 9, Verdict: says(class(2)), Settles: true},
		schema.Label{Image: 1, Person: 2, Verdict: says(class(1), age(5))},
	)
	if got := l.Consensus(1); !got.Equal(says(class(2), age(5))) || !got.Settled || got.Person != 9 {
		t.Errorf("got %+v", got)
	}
}

func TestExcludedLabelsCanBeRestored(t *testing.T) {
	l := &Ledger{questions: testQuestions()}
	l.Append(schema.Label{Image: 1, Person: 1, Verdict: says(class(1))})
	changed := l.Revise(testQuestions(), schema.Settings{Excluded: []schema.PersonID{1}})
	if len(changed) != 1 || l.Counts() != (Counts{}) {
		t.Errorf("changed %v, counts %+v", changed, l.Counts())
	}
	l.Revise(testQuestions(), schema.Settings{})
	if !l.Consensus(1).Equal(says(class(1))) {
		t.Error("the label did not come back")
	}
}

func TestUpdatesEqualAFreshFold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := &Ledger{questions: testQuestions()}
		people, classes := rapid.Int64Range(1, 3), rapid.IntRange(1, 3)
		t.Repeat(map[string]func(*rapid.T){
			"label": func(t *rapid.T) {
				l.Append(schema.Label{
					Image: schema.ImageID(rapid.IntRange(1, 4).Draw(t, "image")), Person: schema.PersonID(people.Draw(t, "person")),
					Purpose: rapid.SampledFrom([]schema.Purpose{schema.Training, schema.Audit, schema.Test}).Draw(t, "purpose"),
					Verdict: rapid.SampledFrom([]schema.Verdict{{}, {Unnameable: true}, says(class(1)), says(class(2), age(3)), says(class(3))}).Draw(t, "verdict"),
				})
			},
			"exclude": func(t *rapid.T) {
				l.Revise(l.questions, schema.Settings{Excluded: []schema.PersonID{schema.PersonID(people.Draw(t, "person"))}})
			},
			"merge": func(t *rapid.T) {
				questions := l.questions.Clone()
				if questions[0].MergeClass(schema.ClassID(classes.Draw(t, "from")), schema.ClassID(classes.Draw(t, "into"))) == nil {
					l.Revise(questions, l.settings)
				}
			},
		})
		fresh := &Ledger{questions: l.questions, settings: l.settings}
		fresh.Append(l.Log()...)
		labelled := 0
		for id, want := range fresh.Labelled() {
			labelled++
			if got := l.Consensus(id); !got.Equal(want.Verdict) || got.Purpose != want.Purpose {
				t.Fatalf("image %d: got %+v, want %+v", id, got, want)
			}
		}
		if l.Counts() != fresh.Counts() || l.Counts().Labelled != labelled {
			t.Fatalf("counts %+v, want %+v for %d images", l.Counts(), fresh.Counts(), labelled)
		}
	})
}
