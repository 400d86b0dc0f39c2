package foreground

import (
	"image"
	"testing"
)

// mapWith has 16 by 16 patches, with one level of novelty in an area.
func mapWith(area image.Rectangle, novelty float32) noveltyMap {
	m := noveltyMap{size: image.Pt(16, 16), values: make([]float32, 256)}
	for cell := range m.values {
		if image.Pt(cell%16, cell/16).In(area) {
			m.values[cell] = novelty
		}
	}
	return m
}

func TestADetailIsNotPointedAtBesideALargeSubject(t *testing.T) {
	fish := image.Rect(4, 4, 12, 10)
	fin := image.Rect(7, 4, 9, 5)
	bubble := image.Rect(1, 13, 2, 14)
	for _, c := range []struct {
		name            string
		novel, uncommon image.Rectangle
		lead            float32
		want            image.Rectangle
	}{
		{"a fin stands for its fish", fin, fish, 0.5, fish},
		{"a bubble beside a fish", bubble, fish, 0.5, image.Rectangle{}},
		{"most of a fish", fish.Inset(1), fish, 0.5, fish.Inset(1)},
		{"a small animal", bubble, bubble.Inset(-1), 0.5, bubble},
		{"a small animal beside a change of light", bubble, fish, 0.2, bubble},
	} {
		region := mapWith(c.novel, 1).peak()
		region.Clear = true
		var got image.Rectangle
		if shown := worthShowing(region, mapWith(c.uncommon, c.lead)); shown.Clear {
			got = shown.In(16, 16)
		}
		if got != c.want {
			t.Errorf("%s: %v is shown", c.name, got)
		}
	}
}
