package exchange

import (
	"strings"
	"testing"
	"time"

	"labeler/internal/db"
	"labeler/internal/expect"
	"labeler/internal/question"
)

// rename gives classes of a question new names, one pair after another.
func (p *fixture) rename(name string, pairs ...string) {
	p.change(name, func(q *question.Question) {
		for i := 0; i < len(pairs); i += 2 {
			expect.Must(0, q.RenameClass(q.ClassByName(pairs[i]), pairs[i+1]))(p)
		}
	})
}

func (p *fixture) change(name string, edit func(*question.Question)) {
	expect.Must(0, p.db.ChangeQuestions(p.Context(), func(questions *question.Questions) error {
		edit(questions.ByName(name))
		return nil
	}))(p)
}

func (p *fixture) swapFoxAndDeer(name string) {
	p.rename(name, "fox", "spare", "deer", "fox", "spare", "deer")
}

func TestAnOldExportChangesNothingHoweverTheClassesWereRenamed(t *testing.T) {
	const labels = `{"file_name":"a.jpg","answers":{"species":"fox","seen":["fox","X"]},"annotator":"A","labelled_at":"2026-01-01"}
{"file_name":"a.jpg","answers":{"species":"deer","seen":["deer"]},"annotator":"B","labelled_at":"2026-01-02"}
{"file_name":"b.jpg","answers":{"species":"fox","seen":["fox","deer"]},"annotator":"A","labelled_at":"2026-01-01"}
{"file_name":"c.jpg","answers":{"species":"deer","seen":[]},"annotator":"A","labelled_at":"2026-01-01"}
{"file_name":"d.jpg","answers":{"species":"X","seen":["fox"]},"annotator":"A","labelled_at":"2026-01-01"}
`
	addFox := func(p *fixture, name string) {
		p.change(name, func(q *question.Question) { expect.Must(q.NewClass("fox"))(p) })
	}
	for change, apply := range map[string]func(p *fixture, name string){
		"swapped": (*fixture).swapFoxAndDeer,
		"rotated": func(p *fixture, name string) {
			p.rename(name, "fox", "spare", "deer", "fox", "X", "deer", "spare", "X")
		},
		"to lower case":  func(p *fixture, name string) { p.rename(name, "X", "x") },
		"renamed, added": func(p *fixture, name string) { p.rename(name, "fox", "red fox"); addFox(p, name) },
		"merged, added": func(p *fixture, name string) {
			p.change(name, func(q *question.Question) { expect.Must(0, q.MergeClass(q.ClassByName("fox"), q.ClassByName("X")))(p) })
			addFox(p, name)
		},
	} {
		t.Run(change, func(t *testing.T) {
			p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg")
			p.load(labels)
			exports := map[string]string{}
			for _, format := range []string{"csv", "xlsx", "labels", "jsonl", "label-studio"} {
				exports[format] = p.export(format, ExportOptions{})
			}
			apply(p, "species")
			apply(p, "seen")
			for format, export := range exports {
				if report := expect.Must(p.try(export, ImportOptions{DryRun: true}))(t); report.Added+report.Changed+report.Overruling > 0 {
					t.Errorf("%s: %v", format, report.Summary)
				}
			}
		})
	}
}

// Both edited files say fox of both images. Only the check tells which cell was changed.
func TestOnlyTheEditedCellCountsAroundASwap(t *testing.T) {
	for _, format := range []string{"csv", "jsonl"} {
		p := newProject(t, "a.jpg", "b.jpg")
		p.load("file_name,species\na.jpg,fox\nb.jpg,deer\n")
		old := p.export(format, ExportOptions{})
		p.swapFoxAndDeer("species")
		swapped := p.export(format, ExportOptions{})
		if report := p.load(strings.Replace(old, "deer", "fox", 1)); report.Action != 0 || !strings.Contains(strings.Join(report.Notes, " "), "old name") {
			t.Errorf("the old %s: %v, %v", format, report.Summary, report.Notes)
		}
		p.swapFoxAndDeer("species")
		if report := p.load(swapped); report.Action != 0 {
			t.Errorf("the %s from before they were swapped back: %v", format, report.Summary)
		}
		p.load(strings.Replace(p.export(format, ExportOptions{}), "deer", "fox", 1))
		p.wantRow("a.jpg,fox,")
		p.wantRow("b.jpg,fox,")
	}
}

func TestAfterASwapOldClassFoldersChangeNothingAndATypedListDoes(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load("file_name,species\na.jpg,fox\nb.jpg,deer\n")
	folders := p.export("folders", ExportOptions{})
	p.swapFoxAndDeer("species")
	if report := p.load(folders); report.Action != 0 {
		t.Errorf("the folders: %v", report.Summary)
	}
	p.load("file_name,species\na.jpg,fox\n")
	p.wantRow("a.jpg,fox,")
}

func TestAnOldExportDoesNotBringBackAWithdrawnAnswer(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(twoOpinions)
	export := p.export("labels", ExportOptions{})
	b := expect.Must(p.db.PersonNamed(t.Context(), "B"))(t).ID
	at := time.Date(2026, 1, 3, 0, 0, 0, 0, time.UTC)
	withdrawal := question.Label{Image: 1, Person: b, At: at, Purpose: question.Training, Withdraws: []question.QuestionID{2}}
	expect.Must(p.db.Append(t.Context(), db.Action{Person: b, Kind: question.ByCorrection, At: at}, []question.Label{withdrawal}))(t)
	p.load(export)
	p.wantRow("a.jpg,fox,10,")
}

func TestAnOldExportDoesNotBringBackWhatWasUndone(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load("file_name,age,annotator,labelled_at\na.jpg,10,A,2026-01-01\n")
	b := expect.Must(p.db.PersonNamed(t.Context(), "import"))(t).ID
	at := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	store := func(kind question.ActionKind, labels ...question.Label) {
		for i := range labels {
			labels[i].Image = question.ImageID(i + 1)
			labels[i].Person = b
			labels[i].At = at
			labels[i].Purpose = question.Training
		}
		expect.Must(p.db.Append(t.Context(), db.Action{Person: b, Kind: kind, At: at}, labels))(t)
	}
	five := question.Label{Verdict: question.Verdict{Answers: question.Answers{{Question: 1, Value: 5}}}}
	store(question.ByGrid, five, five)
	p.wantRow("a.jpg,7.5,")
	exports := []string{p.export("csv", ExportOptions{}), p.export("labels", ExportOptions{})}
	store(question.ByUndo, question.Label{Undoes: 2}, question.Label{Undoes: 3})
	for _, export := range exports {
		if report := p.load(export); report.Action != 0 {
			t.Errorf("%v from\n%s", report.Summary, export)
		}
	}
}
