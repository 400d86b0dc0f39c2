package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"labeler/internal/features"
)

func TestSimulatePrintsCurvesAndLeavesNoProject(t *testing.T) {
	inFolderOfPhotos(t)
	labels, paths := "file_name,side,split\n", []string{}
	for i, split := range []string{"pool", "pool", "pool", "test", "test"} {
		paths = append(paths, fmt.Sprintf("%d.jpg", i))
		labels += fmt.Sprintf("%s,%s,%s\n", paths[i], []string{"left", "right"}[i%2], split)
	}
	if err := features.WriteNumPy("f.npy", paths, 2, func(i int) []float32 { return []float32{float32(i % 2), 1} }); err != nil {
		t.Fatal(err)
	}
	simulate := func(labels string) ([]byte, error) {
		var out bytes.Buffer
		if err := os.WriteFile("labels.csv", []byte(labels), 0o644); err != nil {
			t.Fatal(err)
		}
		args := strings.Fields("simulate photos --labels labels.csv --classes side --features f.npy --json --report r.html")
		err := run(t.Context(), args, console{&out, io.Discard})
		return out.Bytes(), err
	}

	out, err := simulate(labels)
	if err != nil {
		t.Fatal(err)
	}
	var result struct {
		Metric     string
		Strategies []struct {
			Name         string
			Error        []float64
			ClassesFound []float64 `json:"classes_found"`
		}
	}
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatal(err)
	}
	if auto := result.Strategies[0]; result.Metric != "error rate" || auto.Name != "auto" || len(auto.Error) != 3 || auto.Error[0] != 0.5 || auto.Error[2] != 0 || auto.ClassesFound[2] != 2 {
		t.Errorf("got %s", out)
	}
	if !strings.Contains(fileText(t, "r.html"), "<polyline") {
		t.Error("the report has no curves")
	}
	if _, err := os.Stat("photos.labeler"); err == nil {
		t.Error("a project was created")
	}
	if _, err := simulate(labels + "gone.jpg,left,pool\n"); err == nil || !strings.Contains(err.Error(), "gone.jpg") {
		t.Errorf("a row without an image gave %v", err)
	}
}
