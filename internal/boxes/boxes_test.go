package boxes

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// describe places every file's boxes on a picture of 200 by 100 pixels.
func describe(list *List, err error) string {
	if err != nil {
		return err.Error()
	}
	out := fmt.Sprint("from ", list.Confidence)
	for _, file := range list.Files {
		out += "; " + strings.TrimSpace(file.Path+" "+file.Failure)
		placed, err := file.Place(200, 100, 6)
		if err != nil {
			return err.Error()
		}
		for _, box := range placed {
			out += fmt.Sprint(" ", box.Category, box.Pixels, box.Confidence)
			if box.Frame != nil {
				out += fmt.Sprint("@", *box.Frame)
			}
		}
	}
	return out
}

func TestMegaDetector(t *testing.T) {
	got := describe(Parse([]byte("\ufeff" + `{
		"info": {"format_version": "1.4", "detector_metadata": {"typical_detection_threshold": 0.3}},
		"detection_categories": {"1": "animal", "2": "person"},
		"images": [
			{"file": "a.jpg", "detections": [
				{"category": "1", "conf": 0.06, "bbox": [0.9, 0.5, 0.2, 0.2]},
				{"category": "2", "conf": 0.9, "bbox": [0, 0.25, 0.1, 0.5], "classifications": [["3", 0.9]]},
				{"category": "9", "conf": 0.9, "bbox": [0, 0, 1, 1]},
				{"category": "1", "conf": -0.9, "bbox": [0, 0, 1, 1]}]},
			{"file": "b.mp4", "frame_rate": 20, "detections": [{"category": "1", "conf": 0.8, "bbox": [0, 0, 1, 1], "frame_number": 0}]},
			{"file": "empty.jpg", "detections": [], "failure": null},
			{"file": "bad.jpg", "failure": "Failure image access", "detections": null},
			{"file": "worse.jpg", "failure": "Failure inference"}]}`)))
	want := "from 0.3; a.jpg person(0,25)-(20,75) 0.9 animal(180,50)-(200,70) 0.06; b.mp4 animal(0,0)-(200,100) 0.8@0; " +
		"empty.jpg; bad.jpg Failure image access; worse.jpg Failure inference"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCOCO(t *testing.T) {
	got := describe(Parse([]byte(`{
		"images": [{"id": 0, "file_name": "a.jpg"}, {"id": "x", "file_name": "halved.jpg", "width": 100, "height": 50},
			{"id": 2, "file_name": "unturned.jpg", "width": 100, "height": 200}],
		"annotations": [{"image_id": 0, "category_id": 1, "bbox": [10.4, 20, 30, 0]}, {"image_id": 0, "category_id": 1},
			{"image_id": 0, "bbox": [300, 0, 5, 5]}, {"image_id": "x", "bbox": [10, 10, 5, 5], "score": 0.5}, {"image_id": 2, "bbox": [0, 0, 10, 20]}],
		"categories": [{"id": 1, "name": "cell"}]}`)))
	if want := "from 0.2; a.jpg cell(10,20)-(40,21) 1; halved.jpg (20,20)-(30,30) 0.5; unturned.jpg (180,0)-(200,10) 1"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func zipOf(t *testing.T, files map[string]string) string {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if err := archive.AddFS(folder); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestYOLO(t *testing.T) {
	got := describe(Parse([]byte(zipOf(t, map[string]string{
		"classes.txt": "deer\r\nfox\r\n", "README.txt": "A data set", "train.txt": "images/a.jpg\n", "__MACOSX/labels/._a.txt": "1 2",
		"run/labels/site/a.txt": "1 0.5 0.5 0.1 0.2\r\n\r\n7 0.1 0.1 0.2 0.2 0.4\n",
		"val/labels/b.txt":      "", "val/images/b.jpg": "",
	}))))
	if want := "from 0.2; site/a fox(90,40)-(110,60) 1 7(0,0)-(40,20) 0.4; val/images/b"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadListsAreRefusedWithTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"not MegaDetector's JSON": `{"images": [`,
		"bare list":               `[{"image_id": 1}]`,
		"lists no images":         `{}`,
		"not in fractions":        `{"images": [{"file": "a.jpg", "detections": [{"conf": 1, "bbox": [10, 10, 50, 50]}]}]}`,
		"not between 0 and 1":     `{"images": [{"file": "a.jpg", "detections": [{"conf": 90, "bbox": [0, 0, 1, 1]}]}]}`,
		"four numbers":            `{"images": [{"file": "a.jpg", "detections": [{"conf": 1, "bbox": [0]}]}]}`,
		"which is not listed":     `{"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": [{"image_id": 2, "bbox": [0, 0, 9, 9]}]}`,
		"are in pixels":           `{"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": [{"image_id": 1, "bbox": [0, 0, 1, 0.5]}]}`,
		"of 50 by 50 pixels":      `{"images": [{"id": 1, "file_name": "a.jpg", "width": 50, "height": 50}], "annotations": [{"image_id": 1, "bbox": [0, 0, 9, 9]}]}`,
		"outlines":                zipOf(t, map[string]string{"a.txt": "0 0.1 0.1 0.2 0.1 0.2 0.2"}),
		"no text file":            zipOf(t, map[string]string{"a.jpg": ""}),
	} {
		if got := describe(Parse([]byte(text))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
