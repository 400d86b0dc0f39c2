package main

import (
	"strings"
	"testing"
)

func TestDescribeFlag(t *testing.T) {
	questions, err := questionFlags{Classes: []string{"species=deer,piglet"}, Slider: []string{"age=0:9"}}.questions()
	if err == nil {
		err = describeFlag{[]string{"Piglet= small,\n striped = young"}}.applyDescriptions(questions)
	}
	if err != nil || questions[0].Classes[1].Description != "small, striped = young" {
		t.Fatalf("got %+v, %v", questions, err)
	}
	for want, value := range map[string]string{"CLASS=TEXT": "deer", "no question has": "fox=red", "at most": "deer=" + strings.Repeat("x", 301)} {
		if err := (describeFlag{[]string{value}}).applyDescriptions(questions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
