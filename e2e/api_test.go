package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"reflect"
	"strings"
	"testing"
)

func TestLabellingAFolderToItsEnd(t *testing.T) {
	s := serve(t, 30, speciesFlag, ageFlag, poseFlag)
	annotator, seen := s.Client("annotator-1"), map[string]bool{}
	for next := annotator.Next(); next != nil; {
		seen[next.Image.FileName] = true
		label := object{"lease": next.Lease, "answers": s.Answers(next.Image.FileName, "species", "age", "pose")}
		var first, second struct {
			Action int
			Next   *task
		}
		annotator.Post("/labels", label, &first)
		label["next"] = false
		annotator.Post("/labels", label, &second)
		if first.Action == 0 || second.Action != first.Action || second.Next != nil {
			t.Fatalf("sent twice, a label gave %+v and %+v", first, second)
		}
		next = first.Next
	}
	if got := annotator.Status(); len(seen) != 30 || got != (status{Images: 30, Embedded: 30, Labels: 30}) {
		t.Errorf("saw %d images, and the status is %+v", len(seen), got)
	}
	if last := annotator.Do("POST", "/next?fresh=true", nil); last.Status != 204 || len(last.Body) != 0 {
		t.Errorf("with nothing left, /next gave %d %s", last.Status, last.Body)
	}

	var served, printed object
	annotator.Get("/status", &served)
	for _, when := range []string{"running", "stopped"} {
		check(t, json.Unmarshal([]byte(s.Run("status", "--json")), &printed))
		if !reflect.DeepEqual(served, printed) {
			t.Errorf("with the server %s, status prints %v, and the API gave %v", when, printed, served)
		}
		s.Kill()
	}
}

func TestASuggestionCanBeSentBackAsAnswers(t *testing.T) {
	s := serve(t, 60, speciesFlag, ageFlag)
	s.Admin.Label(12, "species", "age")
	var next *task
	eventually(t, "a suggestion", func() bool { next = s.Admin.Next(); return len(next.Suggestion) == 2 })
	s.Admin.Post("/labels", object{"lease": next.Lease, "answers": next.Suggestion}, nil)
}

func TestBadLabelsNameTheFieldAndStoreNothing(t *testing.T) {
	s := serve(t, 5, speciesFlag, ageFlag, poseFlag)
	lease := s.Admin.Next().Lease
	for _, bad := range []struct{ field, rest string }{
		{"age", `"answers": {"age": 61}`},
		{"age", `"answers": {"age": "12"}`},
		{"answers.age", `"answers": {"species": "fox", "age": NaN}`},
		{"answers.age", `"answers": {"age": -Infinity}`},
		{"answers.age", `"answers": {"age": 1e999}`},
		{"answers.pose.tail", `"answers": {"pose": {"nose": [1, 2], "tail": [3, NaN]}}`},
		{"pose.nose", `"answers": {"pose": {"nose": [1, 999], "tail": null}}`},
		{"species", `"answers": {"species": "wolf"}`},
		{"colour", `"answers": {"colour": "red"}`},
		{"answers", `"answers": {}`},
		{"answers", `"answers": [1]`},
		{"answers", `"answers": {"age": 1}, "unnameable": true`},
		{"unnameable", `"unnameable": "yes"`},
		{"replies", `"replies": {"age": 1}`},
		{"lease", `"lease": "made up", "unnameable": true`},
	} {
		reply := s.Admin.Do("POST", "/labels", fmt.Sprintf(`{"lease": %q, %s}`, lease, bad.rest))
		var problem struct{ Field, Message string }
		check(t, json.Unmarshal(reply.Body, &problem))
		if reply.Status/100 != 4 || problem.Field != bad.field || !strings.Contains(problem.Message, bad.field) {
			t.Errorf("%s: got %d %s", bad.rest, reply.Status, reply.Body)
		}
	}
	if reply := s.Client("annotator-1").Do("POST", "/labels", object{"lease": lease, "unnameable": true}); reply.Status != 422 {
		t.Errorf("another person's lease gave %d", reply.Status)
	}
	if reply := s.Admin.Do("POST", "/labels", strings.Repeat(" ", 8<<20+1)); reply.Status != 413 {
		t.Errorf("a body over the limit gave %d", reply.Status)
	}
	if labels := s.Admin.Status().Labels; labels != 0 {
		t.Errorf("%d labels were stored", labels)
	}
}

func TestImagesAreServedByID(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	leased := s.Admin.Next().Image
	for _, path := range []string{leased.URL, fmt.Sprintf("/images/%d/thumbnail", leased.ID), fmt.Sprintf("/images/%d/full", leased.ID)} {
		reply := s.Admin.Do("GET", strings.TrimPrefix(path, "/api/v1"), nil)
		config, format, err := image.DecodeConfig(bytes.NewReader(reply.Body))
		if err != nil || config.Width != leased.Width || config.Height != imageHeight || reply.Header.Get("Content-Type") != "image/"+format {
			t.Errorf("%s: %+v, %v, %v", path, config, reply.Header, err)
		}
	}
	for path, want := range map[string]int{"/images/99/full": 404, "/images/-1/full": 404, "/images/1/huge": 422} {
		if got := s.Admin.Do("GET", path, nil).Status; got != want {
			t.Errorf("%s: got %d, want %d", path, got, want)
		}
	}
}

func TestOpenAPIDescribesBothRolesRoutes(t *testing.T) {
	var document struct {
		Paths map[string]map[string]struct{ Responses object }
	}
	serve(t, 3).Client("annotator-1").Get("/openapi.json", &document)
	if next := document.Paths["/api/v1/next"]["post"].Responses; next["200"] == nil || next["204"] == nil || document.Paths["/api/v1/people"] == nil {
		t.Errorf("got %v", document)
	}
}

func TestBadQuestionsAndSettingsAreRefusedWithTheReason(t *testing.T) {
	s := serve(t, 3, speciesFlag, ageFlag)
	before := s.Admin.Do("GET", "/questions", nil).Body
	for _, bad := range []struct{ call, body, reason string }{
		{"POST /questions", `{"name": "Age", "kind": "classes"}`, "already a question"},
		{"POST /questions", `{"name": " ", "kind": "classes"}`, "needs a name"},
		{"POST /questions", `{"name": "size", "kind": "box"}`, "kind: "},
		{"POST /questions", `{"name": "size", "kind": "slider"}`, "minimum below its maximum"},
		{"POST /questions", `{"name": "pose", "kind": "landmarks", "points": ["a"], "skeleton": [[0, 1]]}`, "skeleton"},
		{"POST /questions", `{"name": "size"}`, `"field":"kind"`},
		{"PATCH /questions/1", `{"max": 5}`, "has no range"},
		{"PATCH /questions/9", `{}`, "no such question"},
		{"POST /questions/2/classes", `{"name": "old"}`, "has no classes"},
		{"PATCH /questions/1/classes/1", `{"name": "fox"}`, "merge the two"},
		{"POST /questions/1/classes/1/merge", `{"into": 1}`, "into itself"},
		{"PUT /settings", `{"audit_share": 20}`, "audit_share: "},
		{"POST /people", `{"name": "a\nb"}`, "control character"},
	} {
		method, path, _ := strings.Cut(bad.call, " ")
		if reply := s.Admin.Do(method, path, bad.body); reply.Status/100 != 4 || !bytes.Contains(reply.Body, []byte(bad.reason)) {
			t.Errorf("%s %s: got %d %s", bad.call, bad.body, reply.Status, reply.Body)
		}
	}
	if after := s.Admin.Do("GET", "/questions", nil).Body; !bytes.Equal(before, after) {
		t.Errorf("the questions became %s", after)
	}
}
