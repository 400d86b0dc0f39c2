package e2e

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"labeler/internal/report"
)

// seasons is a project whose later images are held back. They look like the first, but each shows the next species.
type seasons struct {
	*server
	later map[string]truth
}

func serveFirstSeason(t *testing.T, first, later int, args ...string) seasons {
	p := newProject(t, first+later)
	s := seasons{later: map[string]truth{}}
	for i := first; i < first+later; i++ {
		name := fmt.Sprintf("site%d/%04d.png", i%2, i)
		is := p.Truth[name]
		is.Species = speciesNames[(i+1)%len(speciesNames)]
		s.later[name] = is
		delete(p.Truth, name)
		p.Write("later/"+name, nil)
		check(t, os.Rename(p.Path("photos/"+name), p.Path("later/"+name)))
	}
	s.server = p.Serve(args...)
	return s
}

// add brings in the first n of the images that are still held back.
func (s seasons) add(n int) {
	for _, name := range slices.Sorted(maps.Keys(s.later)) {
		if _, there := s.Truth[name]; !there && n > 0 {
			check(s.t, os.Rename(s.Path("later/"+name), s.Path("photos/"+name)))
			s.Truth[name] = s.later[name]
			n--
		}
	}
	s.Admin.Post("/files/rescan", nil, nil)
	s.awaitImages(len(s.Truth))
}

// records reads CSV text as a map for each row.
func records(t testing.TB, text string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	check(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// accepted counts the predictions that an export keeps, in the first season and in the later one.
func (s seasons) accepted() (first, later int) {
	for _, row := range records(s.t, s.Run("export", "--predictions", "--precision=0.8")) {
		if _, isLater := s.later[row["file_name"]]; row["species_source"] == "model" && isLater {
			later++
		} else if row["species_source"] == "model" {
			first++
		}
	}
	return first, later
}

func TestANewSeasonIsNotVouchedForUntilItsOwnAuditsAreIn(t *testing.T) {
	s := serveFirstSeason(t, 400, 400, speciesFlag)
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.3}, nil)
	s.Admin.Label(110, "species")
	s.caughtUp()
	s.Admin.Post("/progress/questions/1/verification", nil, nil)
	s.labelToAVerdict(14, "species")
	s.detail("a verdict", func(d report.Detail) bool { return d.Verification.State == report.Met })

	s.add(400)
	unchecked := func(d report.Detail) bool {
		return len(d.Batches) == 2 && d.Batches[1].Images == 400 && d.Batches[1].Needed == 40 && d.Batches[0].Checked
	}
	d := s.detail("a second batch", unchecked)
	if d.Error != nil || d.Forecast.Outlook != "unchecked" || d.Verification.State != report.Outdated || d.Verification.Changed != report.ImagesChanged {
		t.Errorf("before any audit: %+v, %+v, %+v", d.Error, d.Forecast, d.Verification)
	}
	if reply := s.Admin.Do("POST", "/progress/questions/1/verification", nil); reply.Status != http.StatusConflict {
		t.Errorf("verifying an unchecked batch: %d %s", reply.Status, reply.Body)
	}
	if first, later := s.accepted(); first < 200 || later > 0 {
		t.Errorf("accepted %d of the first season and %d of the unchecked one", first, later)
	}
	s.Stop()
	s.Restart()
	s.detail("the batch after a restart", unchecked)

	for _, name := range s.Admin.Label(40, "species") {
		if _, isLater := s.later[name]; !isLater {
			t.Fatalf("%s was asked before the new batch had been checked", name)
		}
	}
	d = s.detail("the check", func(d report.Detail) bool { return d.Error != nil && d.Batches[1].Measured == 40 })
	old, young := d.Batches[0], d.Batches[1]
	want := float64(young.Unlabelled) / float64(young.Unlabelled+old.Unlabelled)
	if old.Error.Value != 0 || young.Error.Value != 1 || !young.Checked || math.Abs(d.Error.Value-want) > 0.01 || d.Forecast.Outlook == "looks_met" {
		t.Errorf("got %+v from %+v and %+v, want %.2f", d.Error, old, young, want)
	}
	if _, later := s.accepted(); later > 0 {
		t.Errorf("accepted %d of a season on which the model is wrong", later)
	}
	for _, row := range records(t, s.Run("export", "--predictions")) {
		if _, isLater := s.later[row["file_name"]]; isLater && row["species_source"] == "model" && row["species_confidence"] > "0.5" {
			t.Fatalf("the confidence ignores the batch's audits: %v", row)
		}
	}
}

func TestAProjectThatRecordedNoBatchesFindsThem(t *testing.T) {
	s := serveFirstSeason(t, 200, 200, speciesFlag)
	s.Admin.Label(100, "species")
	s.add(200)
	s.Stop()
	database, err := sql.Open("sqlite", s.Path("photos.labeler/labeler.sqlite"))
	check(t, err)
	_, err = database.Exec(`DELETE FROM documents WHERE name = 'batches'`)
	check(t, err)
	check(t, database.Close())
	if _, later := s.accepted(); later > 0 {
		t.Errorf("accepted %d of the unchecked season", later)
	}
	s.Restart()
	s.detail("two batches", func(d report.Detail) bool { return len(d.Batches) == 2 && d.Batches[1].Images >= 200 && d.Error == nil })
}

func TestImagesThatTrickleInShareABatch(t *testing.T) {
	s := serveFirstSeason(t, 400, 4, speciesFlag)
	s.Admin.Label(60, "species")
	for range 4 {
		s.add(1)
		s.Admin.Label(1, "species")
	}
	s.detail("one small batch, beside which the error stands", func(d report.Detail) bool {
		return len(d.Batches) == 2 && d.Batches[1].Images == 4 && !d.Batches[1].Checked && d.Error != nil
	})
}

func TestAVerdictHoldsOnlyForWhatItJudged(t *testing.T) {
	s := serve(t, 400, speciesFlag)
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.3}, nil)
	s.Admin.Label(60, "species")
	s.caughtUp()
	s.Admin.Post("/progress/questions/1/verification", nil, nil)
	s.labelToAVerdict(14, "species")
	expect := func(state report.State, changed report.Change) {
		t.Helper()
		s.detail(fmt.Sprint(state, changed), func(d report.Detail) bool { return d.Verification.State == state && d.Verification.Changed == changed })
	}
	expect(report.Met, "")

	var action struct{ Action int }
	taught := slices.DeleteFunc(s.gallery("label=1"), func(item galleryItem) bool { return item.Label.Purpose != "training" })[0]
	s.Admin.Post("/actions", object{"kind": "correction", "labels": []object{{"image": taught.Image.ID, "answers": object{"species": "fox"}}}}, &action)
	expect(report.Outdated, report.LabelsChanged)
	s.Admin.Post(fmt.Sprintf("/actions/%d/undo", action.Action), nil, nil)
	expect(report.Met, "")

	s.Admin.Post("/questions/1/classes", object{"name": "boar"}, nil)
	expect(report.Outdated, report.QuestionChanged)
}

func TestThePendingCountIsWhatIsThenAsked(t *testing.T) {
	s := serve(t, 30, speciesFlag)
	labelled := s.Admin.Label(12, "species")
	check(t, os.Remove(s.Path("photos/"+labelled[0])))
	s.Admin.Post("/files/rescan", nil, nil)
	s.awaitImages(29)
	s.Admin.Post("/questions", object{"name": "age", "kind": "slider", "max": 60}, nil)
	eventually(t, "every image to be pending again", func() bool { return s.Admin.Status().Pending == 29 })
	if printed := s.Run("status", "--json"); !strings.Contains(printed, `"pending":29`) {
		t.Errorf("the command says %s", printed)
	}
	s.Admin.Label(29, "species", "age")
	if next, status := s.Admin.Next(), s.Admin.Status(); next != nil || status.Pending != 0 {
		t.Errorf("%d are pending, and the next is %+v", status.Pending, next)
	}
}

func TestTheDashboardShowsBatchesAndWhatDiscardingEmptiesLoses(t *testing.T) {
	s := serveFirstSeason(t, 300, 300, speciesFlag)
	s.Admin.Label(120, "species")
	s.Admin.Call("PATCH", "/questions/1/classes/1", object{"name": "Empty"}, nil)
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.3}, nil)
	s.add(300)
	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("300 new images: not checked yet; about 40 audits needed")
	b.WaitText("Check the new images first")
	b.Inspect("dashboard-unchecked")

	for name, is := range s.Truth {
		is.Species = strings.Replace(is.Species, "deer", "Empty", 1)
		s.Truth[name] = is
	}
	s.Admin.Label(40, "species")
	// The new season's foxes look like the first's empty frames, and are about half of its animals.
	d := s.detail("the loss", func(d report.Detail) bool { return d.EmptyLoss != nil })
	if all, sure := d.EmptyLoss.Steps[0], d.EmptyLoss.Steps[3]; all.Lost.Value < 0.1 || all.Discarded < 0.2 || sure.Lost.Value > 0 {
		t.Errorf("got %+v", d.EmptyLoss)
	}
	b.WaitText("Animals lost")
	b.WaitText("Batch 2")
	b.Inspect("dashboard-batches")
}
