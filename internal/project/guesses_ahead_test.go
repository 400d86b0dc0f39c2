package project

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"labeler/internal/question"
)

func TestAGuessMadeAheadServesOnlyWhileItIsFresh(t *testing.T) {
	// A fifth of them are kept for audits.
	const labels, pick = 2*labelsPerLag - 10, 2 * labelsPerLag
	f := newFixture(t, pick)
	f.labelIDs(1, labels, func(image question.Image) question.Answer {
		return question.Answer{Question: 1, Value: f.ages[image.Path]}
	})
	must(t, f.AwaitModel(t.Context()))
	now := f.Model()
	taught := slices.Sorted(maps.Keys(maps.Collect(now.Taught())))
	for _, c := range []struct {
		people, labelsSince, fitsSince int
		serves                         bool
	}{
		{1, 1, 0, false},
		{2, 1, 0, true},
		{50, 2, 0, false},
		{2, 1, 1, false},
	} {
		earlier, err := f.Replay(t.Context(), now, taught[:len(taught)-c.labelsSince])
		must(t, err)
		earlier.fit = now.fit - c.fitsSince
		var ahead guessesAhead
		ahead.add(earlier, []question.ImageID{pick}, c.people)
		by := now
		if c.serves {
			by = earlier
		}
		if got, want := ahead.predict(now, pick), by.Predict([]question.ImageID{pick})[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v, want %+v", c, got, want)
		}
	}
}
