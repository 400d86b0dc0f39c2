package question

import (
	"slices"
	"strings"
	"testing"
)

// trapQuestions asks the sex unless the frame is empty, and the antlers only of males.
func trapQuestions() Questions {
	return Questions{
		{ID: 1, Name: "species", Kind: Classes, Classes: []Class{{ID: 1, Name: "deer"}, {ID: 2, Name: "empty"}, {ID: 3, Name: "blank"}}},
		{ID: 2, Name: "sex", Kind: Classes, Classes: []Class{{ID: 1, Name: "m"}, {ID: 2, Name: "f"}}, OnlyIf: &Condition{Question: 1, Classes: []ClassID{2}, Not: true}},
		{ID: 3, Name: "antlers", Kind: Slider, Max: 20, OnlyIf: &Condition{Question: 2, Classes: []ClassID{1}}},
	}
}

func TestConditionsRuleQuestionsOut(t *testing.T) {
	deer, empty := Answer{Question: 1, Class: 1}, Answer{Question: 1, Class: 2}
	male, female := Answer{Question: 2, Class: 1}, Answer{Question: 2, Class: 2}
	for name, c := range map[string]struct {
		answers  Answers
		ruledOut []QuestionID
		complete bool
	}{
		"nothing yet":        {nil, nil, false},
		"empty":              {Answers{empty}, []QuestionID{2, 3}, true},
		"empty, yet male":    {Answers{empty, male}, []QuestionID{2, 3}, true},
		"female":             {Answers{deer, female}, []QuestionID{3}, true},
		"male":               {Answers{deer, male}, nil, false},
		"an unknown species": {Answers{{Question: 1, CantTell: true}}, nil, false},
		"an unknown sex":     {Answers{deer, {Question: 2, CantTell: true}}, []QuestionID{3}, true},
	} {
		qs := trapQuestions()
		if got := qs.RuledOut(c.answers); !slices.Equal(got, c.ruledOut) || (Verdict{Answers: c.answers}).Complete(qs) != c.complete {
			t.Errorf("%s: rules out %v, want %v and complete: %v", name, got, c.ruledOut, c.complete)
		}
	}
}

func TestAConditionFollowsAMerge(t *testing.T) {
	qs := trapQuestions()
	if err := qs[0].MergeClass(2, 3); err != nil {
		t.Fatal(err)
	}
	if !qs.RulesOut(&qs[1], Answers{{Question: 1, Class: 3}}) {
		t.Error("the sex is asked of a blank frame")
	}
}

func TestPeoplesAnswersDecideWhichGuessesApply(t *testing.T) {
	qs := trapQuestions()
	guessed := Prediction{Guesses: []Guess{{Answer: Answer{Question: 1, Class: 2}}, {Answer: Answer{Question: 2, Class: 2}}, {Answer: Answer{Question: 3}}}}
	if got := qs.Applicable(guessed, nil); len(got.Guesses) != 1 {
		t.Errorf("for a frame that is predicted empty: %+v", got)
	}
	if got := qs.Applicable(guessed, Answers{{Question: 1, Class: 1}}); len(got.Guesses) != 2 {
		t.Errorf("for a frame in which a person saw a deer: %+v", got)
	}
}

func TestBadConditionsAreRefused(t *testing.T) {
	for want, condition := range map[string]Condition{
		"not there":    {Question: 9, Classes: []ClassID{1}},
		"has neither":  {Question: 3, Classes: []ClassID{1}},
		"at least one": {Question: 2},
		"no class 7":   {Question: 2, Classes: []ClassID{7}},
		"circle":       {Question: 2, Classes: []ClassID{1}},
	} {
		qs := trapQuestions()
		qs[0].OnlyIf = &condition
		if err := qs.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", condition, err)
		}
	}
}

func TestAGuessGoesWithTheGuessThatItDependsOn(t *testing.T) {
	male, antlers := Guess{Answer: Answer{Question: 2, Class: 1}}, Guess{Answer: Answer{Question: 3, Value: 8}}
	withoutSpecies := Prediction{Guesses: []Guess{male, antlers}}
	if kept := trapQuestions().Grounded(withoutSpecies, nil); len(kept.Guesses) != 0 {
		t.Errorf("with no species it keeps %v", kept.Guesses)
	}
	if kept := trapQuestions().Grounded(withoutSpecies, Answers{{Question: 1, Class: 1}}); len(kept.Guesses) != 2 {
		t.Errorf("for a labelled deer it keeps %v", kept.Guesses)
	}
}
