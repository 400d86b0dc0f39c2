package main

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
)

func TestPredictGivesTheEventsAndFieldsOfTheExport(t *testing.T) {
	encoder := encodertest.Tiny(t, 1)
	t.Chdir(t.TempDir())
	start := time.Date(2026, 5, 31, 23, 50, 0, 0, time.UTC)
	for i, minute := range []int{30, 0, 4, 8, 0, 20, 22, -1} {
		photo := imagetest.JPEG(imagetest.Scene(30, 20, uint64(i)))
		if minute >= 0 {
			photo = imagetest.WithExif(photo, 1, start.Add(time.Duration(minute)*time.Minute))
		}
		writeFile(t, fmt.Sprintf("photos/%s/cam/%d.jpg", []string{"south", "north"}[i/4], i), photo)
	}
	writeFile(t, "labels.csv", []byte("file_name,species\nsouth/cam/0.jpg,fox\nnorth/cam/4.jpg,hare\n"))
	writeFile(t, "sites.csv", []byte("site,habitat\nnorth,moor\nsouth,wood\n"))
	labeler(t, "embed", "photos", "--model", encoder, "--fields", "site/camera", "--event-gap", "5m")
	labeler(t, "import", "labels.csv")
	labeler(t, "import", "sites.csv", "--as-fields")
	labeler(t, "save", "saved.model")

	facts := func(args ...string) map[string]string {
		out, _ := labeler(t, args...)
		found := map[string]string{}
		for name, row := range rowsByFile(t, out) {
			found[name] = strings.Join([]string{row["event"], row["site"], row["camera"], row["month"], row["hour"], row["habitat"]}, " ")
		}
		return found
	}
	want := facts("export", "--predictions")
	if got := facts("predict", "photos"); !maps.Equal(got, want) || want["south/cam/3.jpg"] != "3 south cam 2026-05 23 wood" {
		t.Errorf("predict gives %q, and export %q", got, want)
	}
	shards := facts("predict", "photos", "--shard", "0/2")
	maps.Copy(shards, facts("predict", "photos", "--shard", "1/2"))
	if !maps.Equal(shards, want) {
		t.Errorf("the shards give %q", shards)
	}
	for _, c := range []struct{ args, file, want string }{
		{"photos --from saved.model --model " + encoder, "south/cam/3.jpg", "3 south cam 2026-05 23 "},
		{"photos/south", "cam/3.jpg", "1   2026-05 23 "},
		{"photos/south --fields camera --event-gap 1m", "cam/3.jpg", "3  cam 2026-05 23 "},
	} {
		if got := facts(append([]string{"predict"}, strings.Fields(c.args)...)...)[c.file]; got != c.want {
			t.Errorf("%s gives %q, want %q", c.args, got, c.want)
		}
	}
}
