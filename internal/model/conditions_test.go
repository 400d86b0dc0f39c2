package model

import (
	"testing"

	"labeler/internal/question"
)

func TestAConditionalQuestionIsAskedAndLearntWhereItApplies(t *testing.T) {
	// Nine clusters of twelve are empty frames.
	const clusters, animals = 12, 3
	w := newWorld(600, clusters, 0.5)
	about := species
	for range 2 {
		about.Classes = append(about.Classes, question.Class{ID: question.ClassID(len(about.Classes) + 1)})
	}
	conditional := age
	conditional.OnlyIf = &question.Condition{Question: about.ID, Classes: []question.ClassID{2}, Not: true}
	answer := func(row int) Example {
		answers := question.Answers{{Question: about.ID, Class: 2}}
		if row%clusters < animals {
			answers = question.Answers{{Question: about.ID, Class: 1}, {Question: age.ID, Value: float64(50 + row%clusters)}}
		}
		return Example{Row: row, Verdict: question.Verdict{Answers: answers}}
	}
	var first []Example
	for row := range clusters {
		first = append(first, answer(row))
	}
	m := w.fit(t, question.Questions{about, conditional}, first, Options{})
	applying := 0
	const picks = 20
	for range picks {
		row := m.Choose(1, nil, func(q question.QuestionID, row int) bool { return q == age.ID && m.taught.verdict(row).Empty() })[0]
		m.Observe(answer(row))
		if row%clusters < animals {
			applying++
		}
	}
	if applying < picks*3/4 {
		t.Errorf("%d of %d picks for the age show an animal", applying, picks)
	}
	if guess, _ := m.Snapshot().Predict([]int{clusters + 1})[0].For(age.ID); guess.Value < 49 || guess.Value > 53 {
		t.Errorf("the empty frames have pulled an age of 51 to %v", guess.Value)
	}
}
