package report

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"labeler/internal/db"
	"labeler/internal/question"
)

func TestASlowJobAnswersPendingAndThenRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m memo[int]
		runs := 0
		work := func() int { time.Sleep(time.Second); runs++; return runs }
		expect := func(topic string, version, want int, wantPending bool) {
			t.Helper()
			if got, pending := m.get(topic, version, work); got != want || pending != wantPending {
				t.Errorf("%s, version %d: got %d, pending %v", topic, version, got, pending)
			}
		}
		expect("a", 1, 0, true)
		expect("a", 2, 0, true)
		time.Sleep(time.Second)
		expect("a", 3, 1, false)
		time.Sleep(time.Minute)
		expect("a", 1, 1, false)
		expect("a", 4, 1, true)
		expect("b", 4, 0, true)
		time.Sleep(time.Minute)
	})
}

func TestAShuffledGalleryShowsEachImageOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 300).Draw(t, "images")
		imageAt, seen := order(n, rapid.Uint64().Draw(t, "seed")), make([]bool, n)
		for position := range n {
			seen[imageAt(position)-1] = true
		}
		if slices.Contains(seen, false) {
			t.Fatal("an image is missing")
		}
	})
}

func TestTheCurveEndsAtThePresentModelAfterAnExclusion(t *testing.T) {
	tracker := &Tracker{history: map[question.QuestionID]history{}}
	for _, labels := range []int{10, 20, 40, 80, 25} {
		tracker.remember(db.Checkpoint{Question: 1, Step: stepOf(labels), Labels: labels, Fingerprint: 1})
	}
	tracker.remember(
		db.Checkpoint{Question: 1, Step: frozenStep, Labels: 80, Fingerprint: 1},
		db.Checkpoint{Question: 1, Step: stepOf(4), Labels: 4, Fingerprint: replayed},
	)
	var got []int
	for _, c := range tracker.historyOf(1).curve() {
		got = append(got, c.Labels)
	}
	if !slices.Equal(got, []int{4, 10, 20, 25}) {
		t.Errorf("got %v", got)
	}
}

func TestPastGuessesFollowAMergedClass(t *testing.T) {
	q := &question.Question{Kind: question.Classes, Classes: []question.Class{{ID: 1}, {ID: 2, MergedInto: 1}}}
	guess := appendGuess(nil, q, question.Guess{Answer: question.Answer{Class: 2}}, false)
	if misses := q.Misses(nil, q.Unpack(guess).Answer, question.Answer{Class: 1}); misses[0] != 0 {
		t.Error("a guess at the merged class counts as wrong")
	}
}

func TestAGuessFarFromZeroKeepsItsDigits(t *testing.T) {
	const value = 1_700_000_000.25
	q := &question.Question{Kind: question.Slider}
	if guess := q.Unpack(appendGuess(nil, q, question.Guess{Answer: question.Answer{Value: value}}, false)); guess.Value != value {
		t.Errorf("got %v", guess.Value)
	}
}

func TestHiddenAndNewLandmarksAreNotScored(t *testing.T) {
	answer := question.Answer{Points: []question.Point{{X: 3, Y: 4}, {Hidden: true}, {X: 9, Y: 9}}}
	q := &question.Question{Kind: question.Landmarks}
	if misses := q.Misses(nil, q.Unpack([]float32{0, 0, 7, 7}).Answer, answer); !slices.Equal(misses, []float64{5}) {
		t.Errorf("got %v", misses)
	}
}

func TestPaceCountsAuditsButNotBreaksOrImports(t *testing.T) {
	at := time.Unix(1_700_000_000, 0)
	log := slices.Repeat([]question.Label{{Action: 1, Person: 2, At: at, Purpose: question.Training}}, 30)
	for i := range 101 {
		if at = at.Add(4 * time.Second); i == 50 {
			at = at.Add(time.Hour)
		}
		label := question.Label{Action: question.ActionID(2 + i), Person: 1, At: at, Purpose: question.Training}
		if i%5 == 0 {
			label.Purpose = question.Audit
		}
		log = append(log, label)
	}
	if got := secondsPerLabel(log); math.Abs(got-5) > 0.1 {
		t.Errorf("got %v seconds, want 4 for a task and so 5 for a training label", got)
	}
}
