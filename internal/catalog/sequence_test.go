package catalog

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
)

func TestNeighboursAndEvents(t *testing.T) {
	p := newProject(t)
	// The camera's counter wraps round, so only the times give the order.
	for i, second := range map[int]int{9998: 0, 9999: 70, 1: 71, 2: 71, 3: 120, 4: 300} {
		p.write(fmt.Sprintf("trap/%d.jpg", i), imagetest.WithExif(photo(i), 1, noon.Add(time.Duration(second)*time.Second)))
	}
	frames := []string{"f8.jpg", "f9.jpg", "f10.jpg", "f11.jpg", "f100.jpg"}
	for i, name := range frames {
		p.write(name, photo(100+i))
	}
	p.write("f9 copy.jpg", photo(101))
	p.options.Model, p.options.Features = "", filepath.Join(p.root, "f.npy")
	looks := [][]float32{{0, 1}, {1, 0}, {1, 0.1}, {1, 0.2}, {1, 1}}
	check(features.WriteNumPy(p.options.Features, frames, 2, func(i int) []float32 { return looks[i] }))
	c := p.synced()
	for want, got := range map[string][]question.Image{
		"trap/9998.jpg trap/9999.jpg trap/1.jpg trap/2.jpg trap/3.jpg": c.Neighbours(ids(c)["trap/1.jpg"], 2),
		"trap/9999.jpg trap/1.jpg trap/2.jpg trap/3.jpg":               c.EventAround(ids(c)["trap/2.jpg"]),
		"trap/4.jpg":               c.EventAround(ids(c)["trap/4.jpg"]),
		"f10.jpg f11.jpg f100.jpg": c.Neighbours(ids(c)["f11.jpg"], 1),
		"f9.jpg f10.jpg f11.jpg":   c.EventAround(ids(c)["f10.jpg"]),
		"":                         c.EventAround(999),
	} {
		var paths []string
		for _, img := range got {
			paths = append(paths, img.Path)
		}
		if strings.Join(paths, " ") != want {
			t.Errorf("got %q, want %s", paths, want)
		}
	}
}

func TestAVeryLargeFolderIsSortedBehindTheCaller(t *testing.T) {
	var known db.Sightings
	for i := range int64(sortedAtOnce + 1) {
		known.Images = append(known.Images, db.ImageRow{ID: question.ImageID(i + 1)})
		known.Files = append(known.Files, db.FileRow{ID: i + 1, Path: fmt.Sprint(sortedAtOnce-i, ".jpg"), Image: question.ImageID(i + 1)})
	}
	c := &Catalog{index: newIndex(db.SightingCounts{})}
	c.index.apply(known)
	got := c.Neighbours(500, 1)
	for deadline := time.Now().Add(time.Minute); len(got) == 1 && time.Now().Before(deadline); got = c.Neighbours(500, 1) {
		time.Sleep(time.Millisecond)
	}
	if len(got) != 3 || got[0].ID != 501 || got[2].ID != 499 {
		t.Errorf("got %+v", got)
	}
}

func TestNaturalOrderIsTotalAndNumeric(t *testing.T) {
	name := rapid.StringMatching(`[a019.]{0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := name.Draw(t, "a"), name.Draw(t, "b"), name.Draw(t, "c")
		ab := CompareNaturally(a, b)
		if ab != -CompareNaturally(b, a) || (ab == 0) != (a == b) || (ab < 0 && CompareNaturally(b, c) < 0 && CompareNaturally(a, c) >= 0) {
			t.Fatal("not a total order")
		}
		x, y := rapid.Uint16().Draw(t, "x"), rapid.Uint16().Draw(t, "y")
		if x != y && CompareNaturally(fmt.Sprintf("img%03d.jpg", x), fmt.Sprintf("img%d.jpg", y)) != cmp.Compare(x, y) {
			t.Fatal("not by value")
		}
	})
}
