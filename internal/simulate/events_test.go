package simulate

import (
	"math/rand/v2"
	"testing"
)

func TestARandomSplitKeepsEventsWholeIfThereAreEnough(t *testing.T) {
	for _, events := range []int{1, 30} {
		items := make([]Item, 90)
		for row := range items {
			items[row].Event = 1 + row%events
		}
		test := testThird(items, rand.New(rand.NewPCG(1, 1)).Perm(len(items)))
		count := 0
		for row := range items {
			if test[row] {
				count++
			}
			if events > 1 && test[row] != test[row%events] {
				t.Errorf("event %d is on both sides", items[row].Event)
			}
		}
		if count != 30 {
			t.Errorf("with %d events, %d of 90 are for the test", events, count)
		}
	}
}
