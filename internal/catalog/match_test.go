package catalog

import (
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"labeler/internal/imagefile/imagetest"
)

var noon = time.Date(2024, 5, 6, 12, 0, 0, 0, time.UTC)

func tagged(file []byte) []byte { return imagetest.WithSegment(file, 0xfe, []byte("five stars")) }

func TestAnImageIsKnownByItsPicture(t *testing.T) {
	p := newProject(t)
	p.writePhotos(4)
	first, other := p.synced(), p.open()
	want := ids(first)

	p.write("0.jpg", tagged(photo(0)))
	p.write("1.jpg", imagetest.WithExif(photo(1), 1, noon))
	check(os.Remove(p.path("2.jpg")))
	p.write("moved.jpg", imagetest.WithExif(photo(2), 1, noon))
	p.write("copy.jpg", tagged(photo(3)))
	want["moved.jpg"] = want["2.jpg"]
	want["copy.jpg"] = want["3.jpg"]
	delete(want, "2.jpg")
	c := p.synced()
	check(other.Refresh(t.Context()))
	for _, c := range []*Catalog{c, other, p.open()} {
		p.wantProblems(c)
		if got := ids(c); !maps.Equal(got, want) || c.cache.Len() != 4 {
			t.Errorf("got %v, want %v; %d rows", got, want, c.cache.Len())
		}
		if image, _ := c.Image(want["1.jpg"]); !image.CapturedAt.Equal(noon) {
			t.Errorf("got %+v", image)
		}
		must(c.Picture(t.Context(), want["0.jpg"]))
	}
}

func TestEqualPicturesTakenAtOtherTimesAreOtherImages(t *testing.T) {
	p := newProject(t)
	p.write("a.jpg", imagetest.WithExif(photo(0), 1, noon))
	p.write("b.jpg", imagetest.WithExif(photo(0), 1, noon.Add(time.Hour)))
	before := ids(p.synced())
	p.write("b.jpg", tagged(imagetest.WithExif(photo(0), 1, noon)))
	p.write("a.jpg", tagged(imagetest.WithExif(photo(0), 1, noon.Add(time.Hour))))
	if after := ids(p.synced()); before["a.jpg"] == before["b.jpg"] || after["a.jpg"] != before["b.jpg"] || after["b.jpg"] != before["a.jpg"] {
		t.Errorf("before %v, after %v", before, after)
	}
}

func TestATurnedImageIsTheSameWithNewFeatures(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	c := p.synced()
	before := slices.Clone(classToken(c, 1))
	p.write("0.jpg", imagetest.WithExif(photo(0), 6, noon))
	check(c.Sync(t.Context(), nil, nil))
	for _, c := range []*Catalog{c, p.open()} {
		image, _ := c.Image(1)
		if got := classToken(c, 1); c.Count() != 1 || image.Width != 16 || image.Missing || got == nil || slices.Equal(got, before) {
			t.Errorf("got %+v of %d, with the features %v", image, c.Count(), got)
		}
	}
}
