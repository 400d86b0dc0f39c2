package split

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"labeler/internal/question"
)

func dealOf(images int, seed uint64) Deal {
	d := Deal{Groups: NewGroups(question.ImageID(images)), Shares: Shares{0.8, 0.1, 0.1}, Seed: seed}
	d.Name = func(id question.ImageID) string { return fmt.Sprint(id) }
	for id := range question.ImageID(images) {
		d.Labelled = append(d.Labelled, id+1)
	}
	return d
}

func mustSplit(t *testing.T, d Deal) *Split {
	t.Helper()
	s, err := d.Split()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSharesAreMetAndNewImagesMoveNoOther(t *testing.T) {
	const old = 5000
	before := mustSplit(t, dealOf(old, 1))
	for part, share := range (Shares{0.8, 0.1, 0.1}) {
		if got := float64(before.Groups[part]) / old; math.Abs(got-share) > 0.02 {
			t.Errorf("%s has %v", Part(part), got)
		}
	}
	grown := dealOf(2*old, 1)
	random := rand.New(rand.NewPCG(1, 1))
	originals := map[question.ImageID]question.ImageID{}
	for id := question.ImageID(old + 1); id <= 2*old; id += 2 {
		originals[id] = question.ImageID(1 + random.IntN(old))
		grown.Join(id, originals[id])
	}
	after := mustSplit(t, grown)
	reseeded := mustSplit(t, dealOf(old, 2))
	moved := 0
	for id := question.ImageID(1); id <= old; id++ {
		if before.Part(id) != after.Part(id) {
			t.Fatalf("image %d has moved", id)
		}
		if before.Part(id) != reseeded.Part(id) {
			moved++
		}
	}
	for id, original := range originals {
		if after.Part(id) != after.Part(original) {
			t.Fatalf("images %d and %d lie apart", id, original)
		}
	}
	if moved < old/4 {
		t.Errorf("another seed moves only %d", moved)
	}
}

func TestNoPartIsLeftEmpty(t *testing.T) {
	for seed := range uint64(50) {
		d := dealOf(4, seed)
		d.Join(2, 4)
		d.Tests = []question.ImageID{4}
		if s := mustSplit(t, d); s.Groups != [3]int{1, 1, 1} || s.Part(2) != Test {
			t.Fatalf("seed %d: %v, with the test image's copy in %s", seed, s.Groups, s.Part(2))
		}
	}
	if _, err := dealOf(2, 0).Split(); !errors.Is(err, ErrTooFewGroups) {
		t.Errorf("two groups for three parts: %v", err)
	}
}

func TestParseShares(t *testing.T) {
	for text, want := range map[string]Shares{
		"80/10/10": {0.8, 0.1, 0.1}, "0.5, 0.25, 0.25": {0.5, 0.25, 0.25}, "75% / 25%": {0.75, 0.25}, "90:0:10": {0.9, 0, 0.1},
		"80": {}, "80/10": {}, "0/50/50": {}, "120/-20": {}, "NaN/1": {}, "a/b": {}, "25/25/25/25": {},
	} {
		if got, err := ParseShares(text); (err != nil) != (want == Shares{}) || err == nil && got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}
