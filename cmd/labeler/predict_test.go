package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
)

// labeler runs a command that must succeed.
func labeler(t *testing.T, args ...string) (out, remarks string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if err := run(t.Context(), args, console{&stdout, &stderr}); err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return stdout.String(), stderr.String()
}

func writeFile(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// rowsByFile reads a CSV, and fails if a file has two rows.
func rowsByFile(t *testing.T, text string) map[string]map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		if rows[record[0]] != nil {
			t.Fatalf("%s has two rows", record[0])
		}
		rows[record[0]] = map[string]string{}
		for i, column := range records[0] {
			rows[record[0]][column] = record[i]
		}
	}
	return rows
}

// inTaughtProject moves to a directory with a project of 24 photos, 8 of them labelled, whose model is in saved.model. It returns the encoder.
func inTaughtProject(t *testing.T) string {
	encoder := encodertest.Tiny(t, 1)
	t.Chdir(t.TempDir())
	labels := "file_name,species,age\n"
	for i := range 24 {
		writeFile(t, fmt.Sprintf("photos/%02d.jpg", i), imagetest.JPEG(imagetest.Scene(30, 20, uint64(i))))
		if i < 8 {
			labels += fmt.Sprintf("%02d.jpg,%s,%d.5\n", i, []string{"fox", "hare"}[i%2], 3*i)
		}
	}
	writeFile(t, "labels.csv", []byte(labels))
	labeler(t, "embed", "photos", "--model", encoder)
	labeler(t, "import", "labels.csv", "--classes", "species", "--slider", "age")
	labeler(t, "save", "saved.model")
	return encoder
}

func TestASavedModelGivesTheAnswersOfTheExport(t *testing.T) {
	encoder := inTaughtProject(t)
	exported, _ := labeler(t, "export", "--predictions")
	fromProject, _ := labeler(t, "predict", "photos")
	if err := os.RemoveAll("photos.labeler"); err != nil {
		t.Fatal(err)
	}
	fromFile, _ := labeler(t, "predict", "photos", "--from", "saved.model", "--model", encoder)
	if fromFile != fromProject {
		t.Errorf("the file gives\n%s\nand the project\n%s", fromFile, fromProject)
	}
	predicted := rowsByFile(t, fromFile)
	together, _ := labeler(t, "predict", "photos", "--from", "saved.model", "--model", encoder, "--together")
	if !maps.EqualFunc(rowsByFile(t, together), predicted, func(a, b map[string]string) bool { return nearly(a["age"], b["age"]) }) {
		t.Errorf("together they are\n%s", together)
	}
	compared := 0
	for name, row := range rowsByFile(t, exported) {
		if row["source"] != "model" {
			continue
		}
		compared++
		got := predicted[name]
		if got["species"] != row["species"] || !nearly(got["age"], row["age"]) || !nearly(got["species_confidence"], row["species_confidence"]) || got["unfamiliar"] != "false" {
			t.Errorf("%s is %v, not %v", name, got, row)
		}
	}
	if compared != 16 {
		t.Errorf("%d rows were compared", compared)
	}
}

func nearly(a, b string) bool {
	var x, y float64
	_, err := fmt.Sscan(a+" "+b, &x, &y)
	return err == nil && max(x-y, y-x) < 0.002
}

func TestPredictListsBadFilesGoesOnAndChangesNoProject(t *testing.T) {
	inTaughtProject(t)
	writeFile(t, "new/a.jpg", nil)
	writeFile(t, "new/b/c.jpg", imagetest.JPEG(imagetest.Scene(30, 20, 99)))
	writeFile(t, "photos/unread.jpg", imagetest.JPEG(imagetest.Scene(30, 20, 98)))
	before := fileText(t, "photos.labeler/labeler.sqlite")
	out, remarks := labeler(t, "predict", "new")
	if rows := rowsByFile(t, out); len(rows) != 1 || rows["b/c.jpg"]["species"] == "" {
		t.Errorf("it wrote %s", out)
	}
	for _, want := range []string{`"a.jpg": the file is empty`, "Unfamiliar: ", "Unreadable files: 1", "the folder the model was taught on"} {
		if !strings.Contains(remarks, want) {
			t.Errorf("it did not say %q: %s", want, remarks)
		}
	}
	if one, _ := labeler(t, "predict", "new/b/c.jpg"); one != strings.Replace(out, "b/c.jpg", "c.jpg", 1) {
		t.Errorf("one file gives %s", one)
	}
	if fileText(t, "photos.labeler/labeler.sqlite") != before {
		t.Error("the project has changed")
	}
}

func TestShardsTogetherPredictEachImageOnce(t *testing.T) {
	inTaughtProject(t)
	whole, _ := labeler(t, "predict", "photos")
	joined := map[string]map[string]string{}
	rows := 0
	for i := range 3 {
		labeler(t, "predict", "photos", "--shard", fmt.Sprintf("%d/3", i), "--out", "answers")
		shard := rowsByFile(t, fileText(t, fmt.Sprintf("answers/shard-%d-of-3.csv", i)))
		rows += len(shard)
		maps.Copy(joined, shard)
	}
	if rows != 24 || !maps.EqualFunc(joined, rowsByFile(t, whole), maps.Equal) {
		t.Errorf("the shards have %d rows: %v", rows, joined)
	}
}

func TestSaveAndPredictRefuseWithTheCause(t *testing.T) {
	encoder := inTaughtProject(t)
	saved := fileText(t, "saved.model")
	writeFile(t, "cut.model", []byte(saved[:len(saved)/2]))
	writeFile(t, "bad/a.jpg", nil)
	labeler(t, "embed", "photos", "--model", encoder, "--out", "class.npy")
	for want, args := range map[string][]string{
		"replace it with --force":        {"save", "saved.model"},
		"name its folder with --model":   {"predict", "photos", "--from", "saved.model"},
		"is another one":                 {"predict", "photos", "--model", encodertest.Tiny(t, 2)},
		"leave out --features":           {"predict", "photos", "--features", "class.npy"},
		"with slashes":                   {"predict", "photos", "--fields", "site,camera"},
		"only part of one":               {"predict", "photos", "--from", "cut.model"},
		"no folder or file":              {"predict", "nowhere"},
		"no place for predictions":       {"predict", "photos", "--format", "labels"},
		"no image could be read":         {"predict", "bad"},
		"it must lie between":            {"predict", "photos", "--precision", "95"},
		`there is no question "colour"`:  {"predict", "photos", "--question", "colour"},
		"from --from or from --project:": {"predict", "photos", "--from", "saved.model", "--project", "photos.labeler"},
	} {
		var out bytes.Buffer
		if err := run(t.Context(), args, console{&out, &out}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", args, err)
		}
	}
}
