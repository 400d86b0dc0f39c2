package ledger

import (
	"slices"
	"time"

	"labeler/internal/question"
)

// A longer gap between two actions is a break, and no part of a person's pace.
const longestThought = 5 * time.Minute

// Activity is how much one person has labelled, and how fast.
type Activity struct {
	Labels     int `json:"labels" doc:"Images that have a label of theirs now."`
	Unnameable int `json:"unnameable" doc:"Of those, the ones that they found unnameable."`
	// SecondsEach is 0 until they have made two actions in one sitting.
	SecondsEach float64   `json:"seconds_each,omitempty" doc:"The median time from one action to the next, breaks left out."`
	LastAt      time.Time `json:"last_at,omitzero"`
}

// ActivityByPerson sums up a Ledger's Log.
func ActivityByPerson(log []question.Label) map[question.PersonID]Activity {
	type tally struct {
		Activity
		seen  map[question.ImageID]bool
		later *question.Label
		gaps  []time.Duration
	}
	tallies := map[question.PersonID]*tally{}
	for i := range slices.Backward(log) {
		label := &log[i]
		t := tallies[label.Person]
		if t == nil {
			t = &tally{seen: map[question.ImageID]bool{}, later: label}
			tallies[label.Person] = t
		}
		if !t.seen[label.Image] && !label.Empty() {
			t.Labels++
			if label.Unnameable {
				t.Unnameable++
			}
		}
		if gap := t.later.At.Sub(label.At); t.later.Action != label.Action && gap > 0 && gap <= longestThought {
			t.gaps = append(t.gaps, gap)
		}
		if label.At.After(t.LastAt) {
			t.LastAt = label.At
		}
		t.seen[label.Image], t.later = true, label
	}
	activity := make(map[question.PersonID]Activity, len(tallies))
	for person, t := range tallies {
		if slices.Sort(t.gaps); len(t.gaps) > 0 {
			t.SecondsEach = t.gaps[len(t.gaps)/2].Seconds()
		}
		activity[person] = t.Activity
	}
	return activity
}
