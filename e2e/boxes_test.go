package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

// writeDetections gives each image of a project the box of its subject, and a doubtful one in its corner.
func writeDetections(p *project) {
	var images []object
	for name, is := range p.Truth {
		area := []float64{is.Nose[0] / imageWidth, is.Nose[1] / imageHeight, (is.Tail[0] - is.Nose[0]) / imageWidth, (is.Tail[1] - is.Nose[1]) / imageHeight}
		images = append(images, object{"file": "/mnt/cards/" + name, "detections": []object{
			{"category": "1", "conf": 0.9, "bbox": area}, {"category": "2", "conf": 0.1, "bbox": []float64{0, 0, 0.1, 0.1}},
		}})
	}
	text, err := json.Marshal(object{"detection_categories": object{"1": "animal", "2": "person"}, "images": images})
	check(p.t, err)
	p.Write("detections.json", text)
}

func TestBoxesAreAddedOnAPageLabelledInTheirFrameAndExported(t *testing.T) {
	p := newProject(t, 6)
	writeDetections(p)
	s := p.Start("serve", "photos", speciesFlag, poseFlag, "--model="+encodertest.Tiny(t, 1))
	b := s.Browser(s.Link)
	b.Open("/files")
	b.Upload("[name=boxes]", p.Path("detections.json"))
	b.Click("#box-settings button")
	b.WaitText("Boxes that reach it: 6. Below it: 6.")
	b.Inspect("boxes")

	var next struct {
		Lease string
		Image struct {
			FileName      string `json:"file_name"`
			Width, Height int
			Box           struct{ Left, Top, Width, Height int }
		}
	}
	s.awaitImages(6)
	s.Admin.Post("/next", nil, &next)
	is, box := p.Truth[next.Image.FileName], next.Image.Box
	if float64(box.Left) != is.Nose[0] || float64(box.Top+box.Height) != is.Tail[1] || next.Image.Width != box.Width {
		t.Fatalf("got %+v for %+v", next.Image, is)
	}
	s.Admin.Post("/labels", object{"lease": next.Lease, "next": false, "answers": object{
		"species": is.Species, "pose": object{"nose": []int{1, 2}, "tail": []int{3, 4}},
	}}, nil)

	b.Open("/label")
	b.Wait(`document.querySelector("#labelling").dataset.state === "single"`)
	b.Inspect("label-box")

	b.Open("/files")
	b.WaitText("Boxes that reach it")
	b.Fill("[name=confidence]", "0.05\r")
	b.WaitText("Boxes that reach it: 12. Below it: 0.")

	place := fmt.Sprintf("%d,%d,%d,%d", box.Left, box.Top, box.Width, box.Height)
	for _, want := range [][]string{
		{"--format=csv", is.Species + ",1,2,3,4,", place + ",animal,0.9"},
		{"--format=coco", fmt.Sprintf(`"keypoints":[%d,%d,2,`, box.Left+1, box.Top+2), `"bbox":[` + place, `"width":160`},
		{"--format=coco-boxes", `"bbox":[` + place, `"name":"` + is.Species, `"width":160`},
	} {
		export := s.Run("export", want[0])
		for _, text := range want[1:] {
			if !strings.Contains(export, text) {
				t.Errorf("%s lacks %s: %s", want[0], text, export)
			}
		}
	}
}

// boxTable gives the species in the box of each subject.
func boxTable(p *project) string {
	table := "file_name,box_left,box_top,box_width,box_height,species\n"
	for name, is := range p.Truth {
		table += fmt.Sprintf("%s,%v,%v,%v,%v,%s\n", name, is.Nose[0], is.Nose[1], is.Tail[0]-is.Nose[0], is.Tail[1]-is.Nose[1], is.Species)
	}
	return table
}

func TestBoxesAreSimulatedImportedAndPredicted(t *testing.T) {
	p := newProject(t, 12)
	writeDetections(p)
	boxes, model := "--boxes=detections.json", "--model="+encodertest.Tiny(t, 1)
	p.Write("labels.csv", []byte(boxTable(p)))
	p.Run("simulate", "photos", boxes, model, "--labels=labels.csv", "--classes=species", "--budget=4", "--repeats=1")
	p.Run("embed", "photos", boxes, model, "--box-confidence=0.1", "--out=boxes.npy")
	p.Run("import", "labels.csv", "--classes=species")

	// The doubtful boxes have no labels, and predict must say of them what the project does.
	classes := func(table string) map[string]string {
		rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
		check(t, err)
		left, found := slices.Index(rows[0], "box_left"), map[string]string{}
		for _, row := range rows[1:] {
			if strings.Join(row[left:left+4], " ") == "0 0 16 12" {
				found[row[0]] = row[1]
			}
		}
		return found
	}
	if fromFile := classes(p.Run("export", "--predictions", "--features=boxes.npy")); len(fromFile) != 12 {
		t.Errorf("with the NumPy file: %v", fromFile)
	}
	want := classes(p.Run("export", "--predictions"))
	got := classes(p.Run("predict", "photos", boxes, "--box-confidence=0.1"))
	if len(want) != 12 || !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if coco := p.Run("predict", "photos", boxes, "--format=coco"); strings.Count(coco, `"score"`) != 12 || !strings.Contains(coco, `"width":160`) {
		t.Errorf("got %s", coco)
	}

	before := p.Run("export", "--format=coco")
	p.Write("instances.json", []byte(before))
	p.Run("embed", "photos", "--boxes=instances.json", model, "--project=second.labeler")
	p.Run("import", "instances.json", "--project=second.labeler")
	if after := p.Run("export", "--format=coco", "--project=second.labeler"); strings.Count(after, `"bbox"`) != 12 {
		t.Errorf("%s came back as %s", before, after)
	}
}
