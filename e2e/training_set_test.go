package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

const originals, nearCopies = 120, 20

// withCopies returns a project of 12 sites, in which each of the first images has a near-copy in its site. All is labelled in labels.csv.
func withCopies(t *testing.T) *project {
	p := &project{t: t, Dir: t.TempDir(), Truth: map[string]truth{}}
	random := rand.New(rand.NewPCG(1, 2))
	features := mat.NewDense(originals+nearCopies, 64, nil)
	var names []string
	labels := "file_name,species\n"
	for i := range originals + nearCopies {
		original := i % originals
		name := fmt.Sprintf("site%d/%03d-%d.png", original%12, original, i/originals)
		species := original / 12 % len(speciesNames)
		p.Write("photos/"+name, drawBox(t, i, species, image.Rect(original, 20, original+30, 60)))
		p.Truth[name] = truth{Species: speciesNames[species]}
		names = append(names, name)
		labels += name + "," + speciesNames[species] + "\n"
		for j := range 64 {
			if features.Set(i, j, random.NormFloat64()); i != original {
				features.Set(i, j, features.At(original, j)+0.1*random.NormFloat64())
			}
		}
	}
	var array bytes.Buffer
	check(t, npy.Write(&array, features))
	p.Write("features.npy", array.Bytes())
	p.Write("features.txt", []byte(strings.Join(names, "\n")+"\n"))
	p.Write("labels.csv", []byte(labels))
	return p
}

// partsIn returns each file's part.
func partsIn(t *testing.T, table string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	check(t, err)
	parts := map[string]string{}
	for _, row := range rows[1:] {
		parts[row[0]] = row[slices.Index(rows[0], "split")]
	}
	return parts
}

// checkSides fails unless all three parts are used, and the files with one key lie in one of them.
func checkSides(t *testing.T, parts map[string]string, key func(file string) string) {
	t.Helper()
	sides := map[string]string{}
	for file, part := range parts {
		if side, seen := sides[key(file)]; seen && side != part {
			t.Errorf("%s lies in both %s and %s", key(file), side, part)
		}
		sides[key(file)] = part
	}
	if used := slices.Compact(slices.Sorted(maps.Values(parts))); !slices.Equal(used, []string{"test", "train", "validation"}) {
		t.Errorf("the parts are %v", used)
	}
}

func originalOf(file string) string { return file[:strings.LastIndex(file, "-")] }

func TestSplitsDoNotLeak(t *testing.T) {
	s := withCopies(t).Serve(speciesFlag, "--fields=site")
	s.Run("import", "labels.csv")
	eventually(t, "the import", func() bool { return s.Admin.Status().Labels == originals+nearCopies })
	export := func(args ...string) string {
		return s.Run(append([]string{"export", "--features=features.npy", "--split=60/20/20"}, args...)...)
	}
	parts := partsIn(t, export())
	checkSides(t, parts, originalOf)
	checkSides(t, partsIn(t, export("--split-by=site")), filepath.Dir)
	if served := partsIn(t, string(s.Admin.Do("GET", "/export?split=60/20/20", nil).Body)); len(parts) != originals+nearCopies || !maps.Equal(served, parts) {
		t.Error("the API splits otherwise than the command")
	}
	if maps.Equal(partsIn(t, export("--split-seed=1")), parts) {
		t.Error("the seed changes nothing")
	}

	export("--format=folders", "--out=dataset")
	export("--format=yolo", "--out=yolo")
	for file, part := range parts {
		for _, dir := range []string{"dataset/" + part, "yolo/" + strings.Replace(part, "validation", "val", 1)} {
			if found, _ := filepath.Glob(s.Path(dir + "/" + s.Truth[file].Species + "/" + file)); len(found) != 1 {
				t.Errorf("%s is not in %s", file, dir)
			}
		}
	}

	aside := s.bulk("duplicates=extra", object{"do": "set_aside", "all": true})
	fewer := partsIn(t, export())
	maps.DeleteFunc(parts, func(file, _ string) bool { return fewer[file] == "" })
	if aside.Changed != nearCopies || len(fewer) != originals || !maps.Equal(fewer, parts) {
		t.Errorf("without the extra copies (%+v), %d files are left, or some have moved", aside, len(fewer))
	}
	for query, want := range map[string]string{
		"split=80/10": "add up", "split=80/20&split_by=moon": "no field", "split=80/20&format=events": "no place", "split_by=site": "shares",
	} {
		if reply := s.Admin.Do("GET", "/export?"+query, nil); reply.Status/100 != 4 || !strings.Contains(string(reply.Body), want) {
			t.Errorf("%s: %d %s", query, reply.Status, reply.Body)
		}
	}
}

func TestATestSetsNearCopiesAreShown(t *testing.T) {
	s := withCopies(t).Serve(speciesFlag)
	s.Write("test.csv", []byte("file_name,species\nsite0/000-0.png,deer\nsite1/001-0.png,deer\nsite2/050-0.png,fox\n"))
	if said := s.Run("import", "--test", "test.csv"); !strings.Contains(said, "for 2 test images") && !strings.Contains(said, "the dashboard warns") {
		t.Errorf("the import said: %s", said)
	}
	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("2 test images have a near-copy")
	b.Click("#leaks a")
	b.WaitText("2 groups with a test image")
	b.Click("#view-duplicates")
	b.WaitText("20 groups among 140 images")
	b.Inspect("gallery-duplicates")

	s.Run("import", "labels.csv")
	b.Open("/export")
	b.Fill("[name=split]", "80/10/10\t")
	b.WaitText("Split by event with seed 0")
	b.Inspect("export-split")
	parts := partsIn(t, evaluate[string](b, `fetch(document.querySelector("#download").href).then(reply => reply.text())`))
	checkSides(t, parts, originalOf)
	if parts["site0/000-1.png"] != "test" || parts["site2/050-0.png"] != "test" {
		t.Errorf("the test set and its copies are not in test: %v", parts)
	}
}
