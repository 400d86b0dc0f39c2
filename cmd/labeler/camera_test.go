package main

import (
	"fmt"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/foreground/foregroundtest"
	"labeler/internal/imagefile/imagetest"
)

func contentOf(frame int) string { return []string{"animal", "empty", "empty"}[frame%3] }

func writeCamera(t *testing.T, folder string, camera foregroundtest.Camera, frames int) {
	for n := range frames {
		frame := camera.Frame(n)
		if contentOf(n) == "animal" {
			foregroundtest.AddAnimal(frame, n)
		}
		writeFile(t, fmt.Sprintf("%s/%02d.jpg", folder, n), imagetest.JPEG(frame))
	}
}

// The encoder's weights are random, so only the foreground view can tell these frames apart.
func TestSmallAnimalsAreFoundInTheProjectAndByANewCamera(t *testing.T) {
	encoder := encodertest.Tiny(t, 1)
	t.Chdir(t.TempDir())
	writeCamera(t, "photos/north", 1, 30)
	writeCamera(t, "photos/south", 3, 18)
	writeCamera(t, "next-season", 2, 18)
	labels := "file_name,content\n"
	for n := range 9 {
		labels += fmt.Sprintf("north/%02d.jpg,%s\n", n, contentOf(n))
	}
	for n := range 18 {
		labels += fmt.Sprintf("south/%02d.jpg,%s\n", n, contentOf(n))
	}
	writeFile(t, "labels.csv", []byte(labels))
	labeler(t, "embed", "photos", "--model", encoder)
	labeler(t, "import", "labels.csv", "--classes", "content")
	labeler(t, "save", "saved.model")
	rows := func(args ...string) map[string]map[string]string {
		out, _ := labeler(t, args...)
		return rowsByFile(t, out)
	}
	exported := rows("export", "--predictions")
	predicted := rows("predict", "photos", "--from", "saved.model", "--model", encoder)
	for n := 9; n < 30; n++ {
		name := fmt.Sprintf("north/%02d.jpg", n)
		if got := exported[name]; got["content"] != contentOf(n) || got["content_confidence"] != predicted[name]["content_confidence"] {
			t.Errorf("%s is exported as %v, and predicted as %v", name, got, predicted[name])
		}
	}
	elsewhere := rows("predict", "next-season", "--from", "saved.model", "--model", encoder)
	for n := range 18 {
		if got := elsewhere[fmt.Sprintf("%02d.jpg", n)]; got["content"] != contentOf(n) {
			t.Errorf("frame %d of the new camera: %v", n, got)
		}
	}
	writeCamera(t, "few", 2, 3)
	if _, remarks := labeler(t, "predict", "few", "--from", "saved.model", "--model", encoder); !strings.Contains(remarks, "No background was found for 3 photos") {
		t.Errorf("of three frames it says %q", remarks)
	}
	if alone := rows("predict", "next-season/03.jpg", "--from", "saved.model", "--model", encoder); alone["03.jpg"]["content"] != "animal" {
		t.Errorf("one file of the new camera: %v", alone)
	}
}
