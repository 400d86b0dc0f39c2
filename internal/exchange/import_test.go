package exchange

import (
	"fmt"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

// answers is the CSV export without the columns that vary from run to run.
func (p *fixture) answers() string {
	return expect.Must(labelfile.Parse([]byte(p.export("labels", ExportOptions{})), labelfile.ReadOptions{}))(p).String()
}

func (p *fixture) wantUntouched() {
	p.Helper()
	if l, people := p.ledger(), expect.Must(p.db.People(p.Context()))(p); len(l.Log())+len(l.Questions())+len(people) > 0 {
		p.Errorf("the project has %d labels, the questions %v and the people %v", len(l.Log()), l.Questions(), people)
	}
}

func TestBadValueOnLine900ImportsNothing(t *testing.T) {
	var paths []string
	var text strings.Builder
	text.WriteString("file_name,age,nose_x,nose_y,annotator\n")
	for line := 2; line <= 1000; line++ {
		paths = append(paths, fmt.Sprint(line, ".jpg"))
		fmt.Fprintf(&text, "%d.jpg,%s,annotator-1\n", line, pick(line == 900, "BAD", "1,2,3"))
	}
	p := newProject(t, paths...)
	for bad, want := range map[string]string{"1O,2,3": "line 900, column age", "1,2,": "line 900, column nose_y"} {
		_, err := p.try(strings.Replace(text.String(), "BAD", bad, 1), ImportOptions{})
		expect.Error(t, err, want)
		p.wantUntouched()
	}
}

func TestDryRunStoresNothing(t *testing.T) {
	p := newProject(t, "a.jpg")
	report := expect.Must(p.try("file_name,species\na.jpg,deer\ngone.jpg,fox\n", ImportOptions{DryRun: true}))(t)
	expect.Text(t, fmt.Sprint(report.Summary[0], report.Unmatched), "Would import 1 label.[{3 gone.jpg no such image in the folder}]")
	p.wantUntouched()
}

func TestNoMatchAtAllIsAnError(t *testing.T) {
	_, err := newProject(t, "a.jpg").try("file_name,species\nb.jpg,deer\n", ImportOptions{})
	expect.Error(t, err, "no row matches", "line 2")
}

func TestTestSets(t *testing.T) {
	const split = "file_name,age,split\na.jpg,1,pool\nb.jpg,2,test\n"
	for _, c := range []struct {
		text string
		test bool
		want string
	}{
		{split, false, "2 1"}, {split, true, "1 1"}, {"file_name,age\na.jpg,1\nb.jpg,2\n", true, "2 2"},
	} {
		p := newProject(t, "a.jpg", "b.jpg")
		expect.Must(p.try(c.text, ImportOptions{Test: c.test}))(t)
		// A later correction must not move an image out of the test set.
		p.load("file_name,age\nb.jpg,1\n")
		counts := p.ledger().Counts()
		expect.Text(t, fmt.Sprint(counts.Labelled, counts.Tests), c.want)
	}
}

func TestLaterFilesCompleteAndCorrect(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	const old = "file_name,species,labelled_at\na.jpg,deer,2026-01-01\nb.jpg,fox,2026-01-01\n"
	p.load(old)
	p.load("file_name,species\nb.jpg,deer\n")
	p.load("file_name,age\na.jpg,3\n")
	if report := p.load(old); report.Outdated != 1 || report.Unchanged != 1 {
		t.Errorf("the old file again: %v", report.Summary)
	}
	expect.Text(t, p.answers(), "a.jpg map[age:3 species:deer]\nb.jpg map[species:deer]\n")
}

func TestRepeatedRows(t *testing.T) {
	p := newProject(t, "a.jpg", "copy.jpg")
	_, err := p.try("file_name,species\na.jpg,deer\na.jpg,fox\n", ImportOptions{})
	expect.Error(t, err, "line 2", "2 objects or answers")

	p.images.files[1].Image = 1
	report := p.load("file_name,species,age\na.jpg,deer,\na.jpg,,4\ncopy.jpg,fox,\n")
	expect.Text(t, fmt.Sprint(report.Added, report.Repeated, report.Unmatched), "1 1 [{4 copy.jpg it is a copy of a.jpg, which line 2 answers differently}]")
	expect.Text(t, p.answers(), "a.jpg map[age:4 species:deer]\ncopy.jpg map[age:4 species:deer]\n")
}

func TestPointsMustFitTheImage(t *testing.T) {
	p := newProject(t, "a.png")
	_, err := p.try(`{"images":[{"id":7,"file_name":"a.png","width":320,"height":480}],"categories":[{"id":1,"keypoints":["nose"]}],
		"annotations":[{"image_id":7,"category_id":1,"keypoints":[1,2,2]}]}`, ImportOptions{})
	expect.Error(t, err, "320 by 480", "640 by 480")
	p.load("file_name,nose_x,nose_y\na.png,-0.5,480.5\n")
	expect.Text(t, p.answers(), "a.png map[pose:map[nose:[0 480]]]\n")
}

func TestQuestionsChangedMeanwhile(t *testing.T) {
	p := newProject(t, "a.jpg")
	_, err := Import(t.Context(), p.db, p.images, func(known question.Questions) (*labelfile.File, error) {
		expect.Must(0, p.db.ChangeQuestions(t.Context(), func(questions *question.Questions) error {
			questions.Add(question.Question{Name: "age", Kind: question.Slider, Max: 1})
			return nil
		}))(t)
		return labelfile.Parse([]byte("file_name,species\na.jpg,deer\n"), labelfile.ReadOptions{Known: known})
	}, ImportOptions{})
	if expect.Error(t, err, "run it again"); len(p.ledger().Log()) > 0 {
		t.Error("labels were stored")
	}
}
