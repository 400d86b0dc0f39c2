package lookup

import (
	"strconv"
	"strings"
	"testing"
)

func TestTextsSurviveLaterOnes(t *testing.T) {
	wanted := []string{"", "a", strings.Repeat("long", textBlock), ""}
	for i := range textBlock {
		wanted = append(wanted, strconv.Itoa(i))
	}
	var texts Texts
	var names []Text
	var early []string
	for _, s := range wanted {
		name := texts.Add(s)
		names = append(names, name)
		early = append(early, texts.Get(name))
	}
	for i, s := range wanted {
		if late := texts.Get(names[i]); late != s || early[i] != s {
			t.Fatalf("text %d was %.20q and then %.20q, not %.20q", i, early[i], late, s)
		}
	}
}
