package ledger_test

import (
	"testing"
	"time"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

func TestActivityCountsCurrentLabelsAndLeavesBreaksOutOfThePace(t *testing.T) {
	answered, junk := question.Verdict{Answers: question.Answers{{Question: 1}}}, question.Verdict{Unnameable: true}
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	activity := ledger.ActivityByPerson([]question.Label{
		{Action: 1, Person: 1, Image: 1, At: at(0), Verdict: answered},
		{Action: 2, Person: 2, Image: 1, At: at(1), Verdict: answered},
		{Action: 3, Person: 1, Image: 1, At: at(4), Verdict: junk},
		{Action: 4, Person: 1, Image: 2, At: at(4000), Verdict: answered},
		{Action: 4, Person: 1, Image: 3, At: at(4000), Verdict: answered},
		{Action: 5, Person: 1, Image: 3, At: at(9000), Undoes: 5},
	})
	if want := (ledger.Activity{Labels: 2, Unnameable: 1, SecondsEach: 4, LastAt: at(9000)}); activity[1] != want {
		t.Errorf("got %+v, want %+v", activity[1], want)
	}
	if want := (ledger.Activity{Labels: 1, LastAt: at(1)}); activity[2] != want {
		t.Errorf("got %+v, want %+v", activity[2], want)
	}
}
