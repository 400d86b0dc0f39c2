package exchange

import (
	"fmt"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

const twoOpinions = `file_name,species,age,annotator,labelled_at
a.jpg,fox,10,A,2026-01-01
a.jpg,fox,20,B,2026-01-02
b.jpg,deer,50,A,2026-01-01
`

func (p *fixture) wantRow(cells string) {
	p.Helper()
	if export := p.export("csv", ExportOptions{}); !strings.Contains(export, "\n"+cells) {
		p.Errorf("no row starts with %s in\n%s", cells, export)
	}
}

func TestEditingTheExportCorrectsIt(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	export := p.export("csv", ExportOptions{})
	edited := strings.NewReplacer("a.jpg,fox", "a.jpg,deer", "b.jpg,deer", "b.jpg,fox").Replace(export)
	report := p.load(edited)
	expect.Text(t, fmt.Sprint(report.Overruling, report.Changed, report.Summary[0]), "1 1Imported 2 labels.")
	p.wantRow("a.jpg,deer,15,false,human,import,")
	p.wantRow("b.jpg,fox,50,false,human,A,")
	expect.Text(t, p.answers(), "a.jpg map[age:10 species:fox]\na.jpg map[age:20 species:fox]\na.jpg map[species:deer]\nb.jpg map[age:50 species:fox]\n")

	if report := p.load(edited); report.Unchanged != 2 {
		t.Errorf("the edited file again: %v", report.Summary)
	}
	if report := p.load(export); report.Outdated != 2 {
		t.Errorf("the file before the edit: %v", report.Summary)
	}
	p.load(strings.NewReplacer("a.jpg,deer", "a.jpg,hare", "b.jpg,fox", "b.jpg,hare").Replace(edited))
	p.wantRow("a.jpg,hare,15,")
	p.wantRow("b.jpg,hare,50,")
}

func TestAnOldExportDoesNotBringBackItsMedian(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	export := p.export("csv", ExportOptions{})
	p.load("file_name,age,annotator\na.jpg,40,C\n")
	if report := p.load(export); report.Action != 0 {
		t.Errorf("it stored labels: %v", report.Summary)
	}
	p.wantRow("a.jpg,fox,20,")
}

func TestEditingOnePersonsRowChangesOnlyTheirAnswer(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	report := p.load(strings.Replace(p.export("labels", ExportOptions{}), "a.jpg,fox,10", "a.jpg,fox,30", 1))
	expect.Text(t, fmt.Sprint(report.Overruling, report.Changed, report.Unchanged), "0 1 2")
	p.wantRow("a.jpg,fox,25,")
}

func TestRowsOfAnExcludedPersonAreSaidNotToCount(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	person := expect.Must(p.db.PersonNamed(t.Context(), "B"))(t)
	expect.Must(0, p.db.ChangeSettings(t.Context(), func(s *question.Settings) error { s.Excluded = []question.PersonID{person.ID}; return nil }))(t)
	report := p.load("file_name,species,annotator\nb.jpg,fox,B\n")
	if report.Excluded != 1 || !strings.Contains(strings.Join(report.Summary, " "), "will not count") {
		t.Errorf("got %v", report.Summary)
	}
}

func TestAnswersOfDifferentPeopleKeepTheirNamesThroughAnExport(t *testing.T) {
	p := newProject(t, "a.jpg")
	p.load("file_name,species,age,annotator,labelled_at\na.jpg,fox,,A,2026-01-01\na.jpg,,7,B,2026-01-02\n")
	export := p.export("csv", ExportOptions{})
	expect.Text(t, export, `file_name,species,age,unnameable,source,annotator,labelled_at,captured_at,species_annotator,species_labelled_at,age_annotator,age_labelled_at
a.jpg,fox,7,false,human,A,2026-01-01T00:00:00Z,,A,2026-01-01T00:00:00Z,B,2026-01-02T00:00:00Z
`)
	expect.Text(t, p.export("csv", ExportOptions{Question: "age"}),
		"file_name,age,unnameable,source,annotator,labelled_at,captured_at\na.jpg,7,false,human,B,2026-01-02T00:00:00Z,\n")
	fresh := newProject(t, "a.jpg")
	fresh.load(export)
	expect.Text(t, fresh.export("labels", ExportOptions{}), p.export("labels", ExportOptions{}))
}

func TestAnExportLeavesAnAddedPointUnansweredUntilItIsFilledIn(t *testing.T) {
	p := newProject(t, "a.jpg")
	p.load("file_name,nose_x,nose_y,annotator,labelled_at\na.jpg,1,2,A,2026-01-01\n")
	before := p.export("label-studio", ExportOptions{})
	expect.Must(0, p.db.ChangeQuestions(t.Context(), func(qs *question.Questions) error {
		(*qs)[0].Points = append((*qs)[0].Points, "ear")
		return nil
	}))(t)
	complete := func() bool { l := p.ledger(); return l.Consensus(1).Complete(l.Questions()) }
	export := p.export("csv", ExportOptions{})
	if report := p.load(export); report.Unchanged != 1 {
		t.Errorf("its own export: %v", report.Summary)
	}
	p.load(strings.Replace(export, "a.jpg,1,2,,", "a.jpg,3,4,,", 1))
	if p.wantRow("a.jpg,3,4,,,"); complete() {
		t.Error("moving the nose answered for the ear")
	}
	p.load(strings.Replace(export, "a.jpg,1,2,,", "a.jpg,3,4,5,6", 1))
	if p.wantRow("a.jpg,3,4,5,6,"); !complete() {
		t.Error("the ear is still wanted")
	}
	if report := p.load(before); report.Action != 0 {
		t.Errorf("an export from before the ear: %v", report.Summary)
	}
}

func TestARulingByAnExcludedImporterIsSaidNotToCount(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	person := expect.Must(p.db.PersonNamed(t.Context(), importer))(t)
	expect.Must(0, p.db.ChangeSettings(t.Context(), func(s *question.Settings) error { s.Excluded = []question.PersonID{person.ID}; return nil }))(t)
	if report := p.load(strings.Replace(p.export("csv", ExportOptions{}), "a.jpg,fox", "a.jpg,deer", 1)); report.Excluded != 1 {
		t.Errorf("got %v", report.Summary)
	}
}

func TestARowOfSeveralPeoplesAnswersIsNoRepeat(t *testing.T) {
	p := newProject(t, "a.jpg")
	p.load("file_name,species,sex,age,annotator,labelled_at\na.jpg,fox,male,,A,2026-01-01\na.jpg,,,7,B,2026-01-02\n")
	if report := p.load(p.export("csv", ExportOptions{})); report.Repeated != 0 {
		t.Errorf("got %v", report.Summary)
	}
}
