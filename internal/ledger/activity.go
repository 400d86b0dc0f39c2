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
	activity := paceByPerson(log)
	l := &Ledger{log: log}
	l.index()
	for id := range l.mentioned() {
		for _, v := range l.fold(l.standing(id, l.counted)) {
			sum := activity[v.person]
			sum.Labels++
			if v.statements[0].Unnameable() {
				sum.Unnameable++
			}
			activity[v.person] = sum
		}
	}
	return activity
}

func paceByPerson(log []question.Label) map[question.PersonID]Activity {
	activity := map[question.PersonID]Activity{}
	previous := map[question.PersonID]*question.Label{}
	gaps := map[question.PersonID][]time.Duration{}
	for i := range log {
		label := &log[i]
		if before := previous[label.Person]; before != nil && before.Action != label.Action {
			if gap := label.At.Sub(before.At); gap > 0 && gap <= longestThought {
				gaps[label.Person] = append(gaps[label.Person], gap)
			}
		}
		previous[label.Person] = label
		if label.At.After(activity[label.Person].LastAt) {
			activity[label.Person] = Activity{LastAt: label.At}
		}
	}
	for person, own := range gaps {
		slices.Sort(own)
		activity[person] = Activity{LastAt: activity[person].LastAt, SecondsEach: own[len(own)/2].Seconds()}
	}
	return activity
}
