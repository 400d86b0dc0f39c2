package ledger

import (
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/question"
)

func testQuestions() question.Questions {
	return question.Questions{
		{ID: 1, Name: "species", Kind: question.Classes, Classes: []question.Class{{ID: 1, Name: "deer"}, {ID: 2, Name: "fox"}, {ID: 3, Name: "boar"}}},
		{ID: 2, Name: "age", Kind: question.Slider, Max: 60},
		{ID: 3, Name: "pose", Kind: question.Landmarks, Points: []string{"nose"}},
	}
}

func says(answers ...question.Answer) question.Verdict { return question.Verdict{Answers: answers} }
func class(id question.ClassID) question.Answer        { return question.Answer{Question: 1, Class: id} }
func age(years float64) question.Answer                { return question.Answer{Question: 2, Value: years} }
func nose(p question.Point) question.Answer {
	return question.Answer{Question: 3, Points: []question.Point{p}}
}

func TestConsensusRule(t *testing.T) {
	unnameable, unsure := question.Verdict{Unnameable: true}, question.Answer{Question: 1, CantTell: true}
	hidden := question.Point{Hidden: true}
	for name, c := range map[string]struct {
		labels []question.Verdict
		want   question.Verdict
	}{
		"majority":            {[]question.Verdict{says(class(1)), says(class(2)), says(class(2))}, says(class(2))},
		"tie takes oldest":    {[]question.Verdict{says(class(3)), says(class(2))}, says(class(3))},
		"median":              {[]question.Verdict{says(age(9)), says(age(60)), says(age(10))}, says(age(10))},
		"one could tell":      {[]question.Verdict{says(unsure), says(unsure), says(class(2))}, says(class(2))},
		"nobody could tell":   {[]question.Verdict{says(unsure), says(unsure)}, says(unsure)},
		"half unnameable":     {[]question.Verdict{unnameable, says(class(2))}, says(class(2))},
		"most unnameable":     {[]question.Verdict{unnameable, says(class(2)), unnameable}, unnameable},
		"different questions": {[]question.Verdict{says(age(0)), says(class(2))}, says(class(2), age(0))},
		"points":              {[]question.Verdict{says(nose(question.Point{X: 2})), says(nose(hidden)), says(nose(question.Point{X: 4}))}, says(nose(question.Point{X: 3}))},
		"mostly hidden":       {[]question.Verdict{says(nose(hidden)), says(nose(hidden)), says(nose(question.Point{X: 4}))}, says(nose(hidden))},
	} {
		l := &Ledger{questions: testQuestions()}
		for i, verdict := range c.labels {
			l.Append(question.Label{Image: 1, Person: question.PersonID(i + 1), Verdict: verdict})
		}
		if got := l.Consensus(1); !got.Equal(c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got.Verdict, c.want)
		}
	}
}

func TestRulingOutweighsVotesWhereItAnswers(t *testing.T) {
	l := &Ledger{questions: testQuestions()}
	l.Append(
		question.Label{Image: 1, Person: 1, Verdict: says(class(1), age(5))},
		question.Label{Image: 1, Person: 9, Verdict: says(class(2)), Settles: true},
		question.Label{Image: 1, Person: 2, Verdict: says(class(1), age(5))},
	)
	if got := l.Consensus(1); !got.Equal(says(class(2), age(5))) || !got.Settled || got.Person != 9 {
		t.Errorf("got %+v", got)
	}
}

func TestExcludedLabelsCanBeRestored(t *testing.T) {
	l := &Ledger{questions: testQuestions()}
	l.Append(question.Label{Image: 1, Person: 1, Verdict: says(class(1))})
	changed := l.Revise(testQuestions(), question.Settings{Excluded: []question.PersonID{1}})
	if len(changed) != 1 || l.Counts() != (Counts{}) {
		t.Errorf("changed %v, counts %+v", changed, l.Counts())
	}
	l.Revise(testQuestions(), question.Settings{})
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
				l.Append(question.Label{
					Image: question.ImageID(rapid.IntRange(1, 4).Draw(t, "image")), Person: question.PersonID(people.Draw(t, "person")),
					Purpose: rapid.SampledFrom([]question.Purpose{question.Training, question.Audit, question.Test}).Draw(t, "purpose"),
					Verdict: rapid.SampledFrom([]question.Verdict{{}, {Unnameable: true}, says(class(1)), says(class(2), age(3)), says(class(3))}).Draw(t, "verdict"),
				})
			},
			"exclude": func(t *rapid.T) {
				l.Revise(l.questions, question.Settings{Excluded: []question.PersonID{question.PersonID(people.Draw(t, "person"))}})
			},
			"merge": func(t *rapid.T) {
				questions := l.questions.Clone()
				if questions[0].MergeClass(question.ClassID(classes.Draw(t, "from")), question.ClassID(classes.Draw(t, "into"))) == nil {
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

func TestACloneStaysAsItWas(t *testing.T) {
	l := &Ledger{questions: testQuestions()}
	for image := range question.ImageID(3) {
		l.Append(question.Label{Image: 2 * (image + 1), Person: 1, Purpose: question.Training, Verdict: says(class(1))})
	}
	finish := l.StartClone()
	l.Append(
		question.Label{Image: 2, Person: 1, Purpose: question.Training, Undoes: 1},
		question.Label{Image: 3, Person: 1, Purpose: question.Training, Verdict: says(class(2))},
		question.Label{Image: 4, Person: 1, Purpose: question.Training, Verdict: says(class(2))},
	)
	clone := finish()
	if clone.Undone(1) || clone.Mentions(3) || !clone.Consensus(4).Equal(says(class(1))) || len(clone.History(4)) != 1 || len(clone.Log()) != 3 {
		t.Errorf("the clone has changed: %+v", clone)
	}
}
