package e2e

import (
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// truthTable is a CSV of the true species and age of the first n images.
func (p *project) truthTable(n int) string {
	table := "file_name,species,age\n"
	for _, name := range slices.Sorted(maps.Keys(p.Truth))[:n] {
		table += fmt.Sprintf("%s,%s,%v\n", name, p.Truth[name].Species, p.Truth[name].Age)
	}
	return table
}

func exportedRows(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestImportAndExportWithoutAServer(t *testing.T) {
	p := newProject(t, 60)
	original, err := os.ReadFile(p.Path("photos/site0/0000.png"))
	check(t, err)
	p.Run("embed", "photos", "--features=features.npy")
	p.Write("labels.csv", []byte(p.truthTable(20)))
	p.Run("import", "labels.csv")
	p.Write("photos/copy.png", original)

	exported := p.Run("export", "--predictions")
	sources, right := map[string]int{}, 0
	for _, row := range exportedRows(t, exported) {
		if sources[row["source"]]++; row["source"] == "model" && row["species"] == p.Truth[row["file_name"]].Species {
			right++
		}
	}
	if sources["human"] != 21 || sources["model"] != 40 || right < 36 {
		t.Errorf("the sources are %v, and %d predictions are right", sources, right)
	}
	p.Write("all.csv", []byte(exported))
	if said := p.Run("import", "all.csv"); !strings.Contains(said, "Imported 0 labels") {
		t.Errorf("importing the export said:\n%s", said)
	}
	if _, err := p.Try("export", "--out=all.csv"); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("exporting over a file: %v", err)
	}
	// Without audits, no precision can be promised.
	for _, row := range exportedRows(t, p.Run("export", "--predictions", "--precision=0.9")) {
		if row["source"] == "model" && (row["species"] != "" || row["age"] == "") {
			t.Fatalf("with a precision, a row is %v", row)
		}
	}
}

func TestImportAndExportWhileClientsLabel(t *testing.T) {
	const clients, each, imported = 20, 5, 100
	s := serve(t, 400, speciesFlag, ageFlag)
	var annotators []*client
	for i := range clients {
		annotators = append(annotators, s.Client(fmt.Sprint("annotator-", i)))
	}
	var labelling sync.WaitGroup
	for _, annotator := range annotators {
		labelling.Go(func() { annotator.Label(each, "species", "age") })
	}
	s.Write("labels.csv", []byte(strings.NewReplacer("age\n", "age,annotator\n", "\n", ",earlier\n").Replace(s.truthTable(imported))))
	s.Run("import", "labels.csv")
	s.Run("export", "--predictions")
	s.Admin.Get("/export?predictions=true", nil)
	labelling.Wait()

	const want = clients*each + imported
	eventually(t, "the server to count every label", func() bool { return s.Admin.Status().Labels == want })
	if rows := exportedRows(t, string(s.Admin.Do("GET", "/export?format=labels", nil).Body)); len(rows) != want {
		t.Errorf("the export has %d labels, want %d", len(rows), want)
	}
}

func TestImportAPIRefusesABadFile(t *testing.T) {
	s := serve(t, 4, speciesFlag, ageFlag)
	reply := s.Admin.Do("POST", "/import", s.truthTable(3)+"site1/0003.png,fox,90\n")
	if reply.Status != http.StatusUnprocessableEntity || !strings.Contains(string(reply.Body), "line 5, column age") || s.Admin.Status().Labels > 0 {
		t.Errorf("got %d %s", reply.Status, reply.Body)
	}
	var report struct{ Added int }
	if s.Admin.Post("/import/folders?classes=site", nil, &report); report.Added != 4 {
		t.Errorf("the sub-folders gave %d labels", report.Added)
	}
}

func TestImportAndExportPages(t *testing.T) {
	s := serve(t, 30)
	s.Write("labels.csv", []byte(s.truthTable(12)+"site1/0029.png,<b>,3\ngone.png,fox,3\n"))
	b := s.Browser(s.Link)
	b.Open("/import")
	b.Upload("#file", s.Path("labels.csv"))
	b.WaitText("Would import 13 labels")
	b.WaitText("<b>")
	b.WaitText("gone.png")
	b.Inspect("import")
	if labels := s.Admin.Status().Labels; labels != 0 {
		t.Fatalf("the preview stored %d labels", labels)
	}
	b.Click("#import")
	b.Click("#undo")
	b.WaitText("Would import 13 labels")
	b.Click("#import")
	b.WaitText("Imported 13 labels")

	b.Open("/export")
	b.WaitText("13 images")
	b.Click("[name=predictions]")
	b.WaitText("30 images")
	b.Inspect("export")
	link := evaluate[string](b, `document.querySelector("#download").getAttribute("href")`)
	if rows := exportedRows(t, string(s.Admin.Do("GET", strings.TrimPrefix(link, "/api/v1"), nil).Body)); len(rows) != 30 {
		t.Errorf("%s has %d rows", link, len(rows))
	}
}

func TestTheImportPageLetsTheAdminChooseEachColumn(t *testing.T) {
	s := serve(t, 4)
	s.Write("labels.csv", []byte("file,prediction,confidence,grade,weather\nsite0/0000.png,fox,0.9,1,rain\nsite1/0001.png,deer,0.5,oops,sun\nsite0/0002.png,deer,0.5,2,sun\n"))
	b := s.Browser(s.Link)
	choose := func(column, use string) {
		evaluate[bool](b, fmt.Sprintf(`(s => (s.value = %q, s.dispatchEvent(new Event("change"))))(document.querySelector("[data-column=%s]"))`, use, column))
	}
	b.Open("/import")
	b.Upload("#file", s.Path("labels.csv"))
	b.WaitText("line 3, column grade")
	b.WaitText("a model's answers")
	choose("grade", "classes")
	b.WaitText("Would import 3 labels")
	choose("weather", "field")
	b.WaitText("Would import fields for 3 images: weather")
	b.Inspect("import-columns")
	b.Click("#import")
	b.WaitText("Imported 3 labels")
	rows := exportedRows(t, string(s.Admin.Do("GET", "/export", nil).Body))
	if _, predicted := rows[0]["prediction"]; predicted || rows[0]["grade"] != "1" || rows[0]["weather"] != "rain" {
		t.Errorf("the export starts with %v", rows[0])
	}
}

func TestTheExportPageSaysThatADownloadFailed(t *testing.T) {
	s := serve(t, 2)
	s.Admin.Do("POST", "/import", "file,species,latitude,longitude\nsite0/0000.png,fox,50,4\n")
	b := s.Browser(s.Link)
	b.Open("/export")
	b.Click("[value=camtrap-dp]")
	b.WaitText("Download camtrap-dp.zip")
	b.Click("#download")
	b.WaitText("The download of camtrap-dp.zip failed")
	b.WaitText("site0/0000.png has none")
	b.Inspect("export-failed")
}
