package fields

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"labeler/internal/question"
)

var noon = time.Date(2024, 5, 6, 12, 0, 0, 0, time.UTC)

func photo(id int, path string, at time.Time) question.Image {
	return question.Image{ID: question.ImageID(id), Source: question.ImageID(id), Path: path, CapturedAt: at}
}

func describe(s *Set, item question.Image) string {
	var values []string
	for _, name := range s.Names() {
		values = append(values, name+"="+s.Value(name, item))
	}
	return strings.Join(values, " ")
}

func joined(t *testing.T, s *Set, table Table) *Set {
	t.Helper()
	columns, err := s.Join(table)
	if err != nil {
		t.Fatal(err)
	}
	return NewSet(s.settings, columns, Metadata{})
}

func TestFoldersAndClocksGiveFields(t *testing.T) {
	s := NewSet(Settings{Levels: ParseLevels(`/site\_/ Camera/`)}, nil, Metadata{Camera: true, Time: true})
	for want, item := range map[string]question.Image{
		"site=north Camera=c1 month=2024-05 hour=12": photo(1, "north/2024/c1/card/a.jpg", noon),
		"site=north Camera= month= hour=":            photo(1, "north/2024/a.jpg", time.Time{}),
	} {
		if got := describe(s, item); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, levels := range []string{"site/Site", "site,camera", "event", "a=b"} {
		if (Settings{Levels: ParseLevels(levels)}).Validate() == nil {
			t.Errorf("%s is accepted", levels)
		}
	}
}

func TestTablesAreJoinedByImageOrByFields(t *testing.T) {
	s := NewSet(Settings{Levels: []string{"site", "camera"}}, nil, Metadata{})
	s = joined(t, s, Table{By: []string{"Site", "camera"}, Columns: []string{"bait"}, Rows: []Row{
		{Key: []string{"NORTH", "1"}, Values: []string{"fish"}, To: noon},
		{Key: []string{"north", "1"}, Values: []string{"nuts"}, From: noon},
		{Key: []string{"south", "1"}, Values: []string{"none"}},
	}})
	s = joined(t, s, Table{By: []string{"bait"}, Columns: []string{"smell"}, Rows: []Row{{Key: []string{"fish"}, Values: []string{"strong"}}}})
	s = joined(t, s, Table{Columns: []string{"note"}, Rows: []Row{{Image: 1, Values: []string{"old"}}, {Image: 2, Values: []string{"kept"}}}})
	s = joined(t, s, Table{Columns: []string{"note"}, Rows: []Row{{Image: 1, Values: []string{"new"}}, {Image: 2, Values: []string{""}}}})
	box := photo(4, "south/01/c.jpg", time.Time{})
	box.Source = 2
	for want, item := range map[string]question.Image{
		"site=north camera=01 bait=fish smell=strong note=new": photo(1, "north/01/a.jpg", noon.Add(-time.Second)),
		"site=north camera=01 bait=nuts smell= note=":          photo(3, "north/01/b.jpg", noon),
		"site=south camera=01 bait=none smell= note=kept":      box,
	} {
		if got := describe(s, item); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for want, table := range map[string]Table{
		"no field":            {By: []string{"well"}, Columns: []string{"dose"}},
		"cannot come from it": {By: []string{"smell"}, Columns: []string{"site"}},
		"as both":             {By: []string{"site"}, Columns: []string{"soil"}, Rows: []Row{{Key: []string{"a"}, Values: []string{"clay"}}, {Key: []string{"A"}, Values: []string{"sand"}}}},
	} {
		if _, err := s.Join(table); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	filter, _ := s.Filter([]string{"SITE=south", "site=east", "smell="})
	if !filter.Passes(box) || filter.Passes(photo(3, "north/01/b.jpg", noon)) {
		t.Error("the filter passes the wrong items")
	}
}

func TestACameraIsItsFolderAndItsSerialNumber(t *testing.T) {
	for _, c := range []struct{ levels, path, exif, want string }{
		{"", "north/DCIM/101RECNX/a.jpg", "H50", "north, H50"},
		{"", "101NORTH/a.jpg", "", "101NORTH"},
		{"", "a.jpg", "H50", "H50"},
		{"site/camera", "north/c1/june/a.jpg", "", "north/c1"},
		{"site/camera", "north/a.jpg", "", "north"},
	} {
		s := NewSet(Settings{Levels: ParseLevels(c.levels)}, nil, Metadata{})
		if got := s.Camera(question.Image{Path: c.path, Camera: c.exif}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEventsAreTheRunsOfACameraWithoutALongPause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var items []question.Image
		for i := range rapid.IntRange(0, 12).Draw(t, "photos") {
			at := noon.Add(time.Duration(rapid.IntRange(0, 30).Draw(t, "second")) * time.Second)
			items = append(items, photo(i+1, fmt.Sprint(rapid.IntRange(0, 1).Draw(t, "camera"), "/", i), at))
		}
		events := NewSet(Settings{EventGap: 3 * time.Second}, nil, Metadata{}).Events(slices.Values(items))
		for _, a := range items {
			reached := []question.Image{a}
			for i := 0; i < len(reached); i++ {
				for _, b := range items {
					if b.Path[0] == a.Path[0] && b.CapturedAt.Sub(reached[i].CapturedAt).Abs() <= 3*time.Second && !slices.Contains(reached, b) {
						reached = append(reached, b)
					}
				}
			}
			listed := events.Items(events.Of(a.ID))
			if len(listed) != len(reached) || slices.ContainsFunc(reached, func(b question.Image) bool { return !slices.Contains(listed, b.ID) }) {
				t.Fatalf("image %d is with %v, want %v", a.ID, listed, reached)
			}
		}
	})
}

func TestAVideoStaysInOneEventWhichLastsToItsEnd(t *testing.T) {
	frame := func(id int, source question.ImageID, at time.Time) question.Image {
		return question.Image{ID: question.ImageID(id), Source: source, CapturedAt: at}
	}
	film := photo(1, "a.mp4", noon)
	film.Missing = true
	events := NewSet(Settings{}, nil, Metadata{}).Events(slices.Values([]question.Image{
		film, frame(2, 1, noon), frame(3, 1, noon.Add(time.Hour)), photo(4, "b.jpg", noon.Add(time.Hour+time.Second)),
		photo(5, "untimed.jpg", time.Time{}), photo(6, "untimed.mp4", time.Time{}), frame(7, 6, time.Time{}),
	}))
	if got := events.Items(events.Of(2)); !slices.Equal(got, []question.ImageID{2, 3, 4}) || events.Of(5) != 0 || events.Of(7) == 0 || events.Len() != 2 {
		t.Errorf("got %v in %+v", got, events)
	}
}

// BenchmarkEvents groups a million photos of a hundred cameras.
func BenchmarkEvents(b *testing.B) {
	items := make([]question.Image, 1_000_000)
	for i, n := range rand.New(rand.NewPCG(1, 1)).Perm(len(items)) {
		items[i] = photo(i+1, fmt.Sprintf("site/%d/%d.jpg", n%100, n), noon.Add(time.Duration(n/300)*time.Hour))
	}
	s := NewSet(Settings{Levels: []string{"site", "camera"}}, nil, Metadata{})
	for b.Loop() {
		s.Events(slices.Values(items))
	}
}
