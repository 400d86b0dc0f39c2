package exchange

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"labeler/internal/expect"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

func TestPredictionsAreMarked(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg")
	p.load("file_name,species,age,annotator,labelled_at\nb.jpg,deer,2,admin,2026-01-01\nc.jpg,fox,,admin,2026-01-01\n")
	expect.Text(t, p.export("csv", ExportOptions{Predictions: true}),
		`file_name,species,age,unnameable,source,annotator,labelled_at,captured_at,species_confidence,species_source,age_sd,age_source,species_check,age_check
a.jpg,,,true,model,,,,,model,,model,unnameable,unnameable
b.jpg,deer,2,false,human,admin,2026-01-01T00:00:00Z,,,human,,human,,
c.jpg,fox,1.5,false,mixed,admin,2026-01-01T00:00:00Z,,,human,0.25,model,,1.5
d.jpg,deer,1.5,false,model,,,,0.8765,model,0.25,model,k7d9d3971,1.5
`)
}

func TestMissingAndChangedImages(t *testing.T) {
	p := newProject(t, "changed.jpg", "gone.jpg")
	p.load("file_name,age\nchanged.jpg,1\ngone.jpg,2\n")
	p.images.images[0].Missing, p.images.images[1].Missing = true, true
	p.images.images = append(p.images.images, question.Image{ID: 3, Path: "changed.jpg"})
	p.images.files[0].Image = 3
	expect.Text(t, p.answers(), "gone.jpg map[age:2]\n")
	notes := expect.Must(p.prepare("csv", ExportOptions{}))(t).Notes
	if len(notes) != 2 || !strings.Contains(notes[0], "gone.jpg") || !strings.Contains(notes[1], "changed.jpg") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestFormatsThatDoNotSuit(t *testing.T) {
	p := newProject(t, "a.jpg")
	p.load("file_name,species,sex\na.jpg,deer,female\n")
	for format, want := range map[string]string{"coco": "holds only landmarks", "folders": "--question", "labels": "no place"} {
		_, err := p.prepare(format, ExportOptions{Predictions: true})
		expect.Error(t, err, want)
	}
}

func listTree(t *testing.T, dir string) string {
	var names []string
	expect.Must(0, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, filepath.ToSlash(path[len(dir)+1:]))
		}
		return err
	}))(t)
	return fmt.Sprint(names)
}

func TestSaveOverwritesNothingAndLeavesNoHalf(t *testing.T) {
	p := newProject(t, "a.jpg", "cam/b.jpg", "d.jpg")
	p.load("file_name,species\na.jpg,deer\ncam/b.jpg,fox\n")
	dir := t.TempDir()
	kept := filepath.Join(dir, "kept.zip")
	expect.Must(0, os.WriteFile(kept, []byte("precious"), 0o644))(t)
	folders := expect.Must(p.prepare("folders", ExportOptions{Predictions: true}))(t)

	expect.Error(t, folders.Save(kept, false), "--force")
	expect.Error(t, folders.Save(dir, true), "new or empty folder")
	p.images.failure = errors.New("the drive is gone")
	expect.Error(t, folders.Save(kept, true), "the drive is gone")
	expect.Error(t, folders.Save(filepath.Join(dir, "sorted"), false), "the drive is gone")
	expect.Text(t, listTree(t, dir)+string(expect.Must(os.ReadFile(kept))(t)), "[kept.zip]precious")

	p.images.failure = nil
	expect.Must(0, folders.Save(kept, true))(t)
	expect.Text(t, expect.Must(labelfile.Read(kept, labelfile.ReadOptions{}))(t).String(), "deer/a.jpg map[label:deer]\nfox/cam/b.jpg map[label:fox]\n")
}

func TestMovingAPredictedImageMakesItALabel(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg")
	p.load("file_name,species,age\na.jpg,deer,1\nb.jpg,fox,\nc.jpg,,2\n")
	dir := filepath.Join(t.TempDir(), "sorted")
	expect.Must(0, expect.Must(p.prepare("folders", ExportOptions{Predictions: true}))(t).Save(dir, false))(t)
	expect.Text(t, listTree(t, dir), "[deer/a.jpg deer/c.jpg deer/d.jpg fox/b.jpg labels.csv]")
	expect.Must(0, os.Rename(filepath.Join(dir, "deer/d.jpg"), filepath.Join(dir, "fox/d.jpg")))(t)
	const want = "deer/a.jpg map[label:deer]\nfox/b.jpg map[label:fox]\nfox/d.jpg map[label:fox]\n"
	expect.Text(t, expect.Must(labelfile.Read(dir, labelfile.ReadOptions{}))(t).String(), want)

	manifest := filepath.Join(dir, "labels.csv")
	resaved := expect.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(expect.Must(os.ReadFile(manifest))(t)))(t)
	expect.Must(0, os.WriteFile(manifest, resaved, 0o644))(t)
	expect.Text(t, expect.Must(labelfile.Read(dir, labelfile.ReadOptions{}))(t).String(), want)
}
