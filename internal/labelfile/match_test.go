package labelfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/expect"
)

func TestMatch(t *testing.T) {
	paths := []string{"001.jpg", "003.jpg", "siteA/001.jpg", "siteA/002.jpg", "siteB/002.jpg", "siteB/é.JPG", "=x.jpg", "my photo.png"}
	for name, c := range map[string]struct{ names, want, location, mapping string }{
		"backslashes":           {names: `siteA\001.jpg .\siteB\002.jpg`, want: "[2 4]"},
		"absolute":              {names: `/data/siteA/001.jpg D:\cam\siteB\002.jpg /data/001.jpg`, want: "[2 4 0]"},
		"bare names":            {names: "001.jpg 002.jpg é.JPG", want: "[0 -1 5]"},
		"case and composition":  {names: "SITEB/e\u0301.jpg", want: "[5]"},
		"no extension":          {names: "siteA/002 /data/siteB/002 003", want: "[3 4 1]"},
		"guarded":               {names: "./=x.jpg", want: "[6]"},
		"gone":                  {names: "siteA/002.jpg siteC/002.jpg siteB/001.jpg", want: "[3 -1 -1]"},
		"gone, absolute":        {names: "/data/siteA/002.jpg /data/siteB/001.jpg", want: "[3 -1]"},
		"two lead to one":       {names: "x/001.jpg y/001.jpg", want: "[-1 -1]"},
		"relative and absolute": {names: "siteA/002.jpg /data/siteA/002.jpg", want: "[3 3]"},
		"links": {
			names: "/data/upload/1/0a1b2c3d-my_photo.png /data/local-files/?d=siteA%2F002.jpg https://example.org/003.jpg?key=1", want: "[7 3 1]",
		},
		"another of a series":      {names: "video2/001.jpg", location: "/work/video1", want: "[-1]"},
		"another of one parent":    {names: "labeled-data/reach/001.jpg", location: "/work/labeled-data/walk", want: "[-1]"},
		"another year's":           {names: "/x/2023/cam/001.jpg", location: "/y/2024/cam", want: "[-1]"},
		"another by name":          {names: "north/001.jpg", location: "/work/south", want: "[-1]"},
		"a renamed folder":         {names: "labeled-data/reach/001.jpg", location: "/work/frames", want: "[0]"},
		"ours among others":        {names: "walk/001.jpg reach/001.jpg reach/003.jpg", location: "/work/walk", want: "[0 -1 -1]"},
		"one of a series, unknown": {names: "video1/001.jpg video2/003.jpg", want: "[-1 -1]"},
		"one fits, one by chance":  {names: "walk/001.jpg reach/003.jpg reach/004.jpg reach/005.jpg", want: "[0 -1 -1 -1]"},
		"poured together":          {names: "train/001.jpg test/003.jpg", want: "[0 1]"},
		"told the root":            {names: "video1/001.jpg video2/003.jpg", mapping: "video2=", want: "[-1 1]"},
		"told the folder":          {names: "002.jpg 003.jpg", mapping: "=siteB", want: "[4 -1]"},
	} {
		file := &File{paths: c.mapping}
		for path := range strings.FieldsSeq(c.names) {
			file.Rows = append(file.Rows, Row{Path: path})
		}
		got := fmt.Sprint(file.match(cmp.Or(c.location, "/photos"), paths))
		if got != c.want || len(file.Unfound) != strings.Count(c.want, "-1") {
			t.Errorf("%s: got %v, want %v; left out: %v", name, got, c.want, file.Unfound)
		}
	}
}

func TestTheFilesTellACopyFromAnotherFolder(t *testing.T) {
	dir := writeTree(t, map[string]string{"north/a.jpg": "one", "south/a.jpg": "another", "north2/a.jpg": "one"})
	for path, want := range map[string]string{"south/a.jpg": "[-1]", "north2/a.jpg": "[0]", filepath.Join(dir, "south/a.jpg"): "[-1]"} {
		file := &File{Rows: []Row{{Path: path}}}
		expect.Text(t, fmt.Sprint(file.match(filepath.Join(dir, "north"), []string{"a.jpg"})), want)
	}
}

// Whatever the folders are called, a row never lands on an image whose path within the image folder differs from its own.
func TestFoldersThatContradictNeverMatch(t *testing.T) {
	path := rapid.StringMatching(`([abc]/){0,2}[123]\.jpg`)
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfNDistinct(path, 1, 8, rapid.ID).Draw(t, "ours")
		file := &File{}
		for _, name := range rapid.SliceOfNDistinct(path, 1, 8, rapid.ID).Draw(t, "theirs") {
			file.Rows = append(file.Rows, Row{Path: name})
		}
		for i, index := range file.match("/photos", paths) {
			theirs := file.Rows[i].Path
			if exact := slices.Index(paths, theirs); (exact >= 0 && index != exact) || (index >= 0 && !sameEnding(theirs, paths[index])) {
				t.Fatalf("%s leads to %d of %v", theirs, index, paths)
			}
		}
	})
}
