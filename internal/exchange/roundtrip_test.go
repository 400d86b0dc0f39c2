package exchange

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/labelfile"
)

var awkwardPaths = []string{
	"!first.jpg", "=x.jpg", "a+b #1?%20.jpg", "siteA/001.jpg", "siteB/001.jpg", "e\u0301.jpg", "é.jpg", "사슴.png", `q"uote,.jpg`, "y.jpg", "z.jpg", "zz.jpg",
}

const awkwardLabels = `{"file_name":"=x.jpg","answers":{"species":"deer, \"red\"","age":0,"pose":{"tail":[0,0],"nose":[101.900392541708,480]}},"annotator":"=annotator-1","labelled_at":"2026-03-14T10:00:00.25Z"}
{"file_name":"a+b #1?%20.jpg","answers":{"species":"NA","age":-12.125,"pose":{"tail":null,"nose":[250.05599999999998,3]}},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:01Z","split":"test"}
{"file_name":"siteA/001.jpg","answers":{"species":"007","age":null,"pose":null},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:02Z"}
{"file_name":"siteB/001.jpg","answers":{"species":"=1+1","pose":{"tail":null,"nose":null}},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:03Z"}
{"file_name":"e\u0301.jpg","answers":{"species":"<b>"},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:04Z"}
{"file_name":"é.jpg","answers":{"species":null,"age":1280.125},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:05Z"}
{"file_name":"사슴.png","answers":{},"unnameable":true,"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:06Z"}
{"file_name":"q\"uote,.jpg","answers":{"species":"../Na/."},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:07Z"}
{"file_name":"y.jpg","answers":{"species":"na"},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:08Z"}
{"file_name":"z.jpg","answers":{"species":"'=1"},"annotator":"annotator-2","labelled_at":"2026-03-14T10:00:09Z"}
`

// held describes the labels, as far as a format can hold them.
func (p *fixture) held(format labelfile.Format) string {
	var out strings.Builder
	l, people := p.ledger(), expect.Must(p.db.PersonNames(p.Context()))(p)
	for id, c := range l.Labelled() {
		for _, answer := range c.Answers {
			q := l.Questions().ByID(answer.Question)
			if format.Holds != "" && (q.Kind != format.Holds || answer.CantTell || (format.Name == "deeplabcut" && labelfile.LeavesCellsEmpty(answer))) {
				continue
			}
			for i, point := range answer.Points {
				answer.Points[i].X = pick(format.Name == "label-studio" || format.Name == "xlsx", math.Round(point.X*1e9)/1e9, point.X)
			}
			fmt.Fprintln(&out, id, q.Kind, q.Format(answer), pick(format.OneQuestion, "", fmt.Sprint(people[c.Person], c.At, c.Purpose)))
		}
		if c.Unnameable && format.Holds == "" {
			fmt.Fprintln(&out, id, "unnameable", people[c.Person], c.At)
		}
	}
	return out.String()
}

// testedApart are the formats that hold less than Format.Holds can say.
var testedApart = []string{"camtrap-dp", "timelapse", "cvat", "yolo-pose", "deeplabcut-project"}

func TestEveryFormatRoundTrips(t *testing.T) {
	original := newProject(t, awkwardPaths...)
	original.load(awkwardLabels)
	for _, format := range labelfile.Formats() {
		for _, predictions := range []bool{false, true} {
			if slices.Contains(testedApart, format.Name) || strings.HasSuffix(format.Name, "-config") || format.ByEvent || format.NeedsBoxes || (predictions && !format.Predictions) {
				continue
			}
			t.Run(fmt.Sprint(format.Name, " predictions=", predictions), func(t *testing.T) {
				exported := original.export(format.Name, ExportOptions{Predictions: predictions})
				copied := newProject(t, awkwardPaths...)
				report := copied.load(exported)
				if len(report.Unmatched) > 0 || predictions != strings.Contains(fmt.Sprint(report.Notes), "a model's") {
					t.Errorf("unmatched %v, notes %v", report.Unmatched, report.Notes)
				}
				expect.Text(t, copied.held(format), original.held(format))
				for _, p := range []*fixture{copied, original} {
					if again := p.load(exported); again.Added+again.Changed > 0 || again.Unchanged != report.Added {
						t.Errorf("a second import gave %v", again.Summary)
					}
				}
			})
		}
	}
}

func TestEachPersonsLabelRoundTrips(t *testing.T) {
	const labels = `file_name,age,unnameable,source,annotator,labelled_at,captured_at,settled
a.jpg,1,false,human,annotator-1,2026-01-01T00:00:00Z,,false
a.jpg,4,false,human,annotator-2,2026-01-02T00:00:00Z,,false
b.jpg,1,false,human,annotator-1,2026-01-01T00:00:00Z,,false
b.jpg,9,false,human,admin,2026-01-03T00:00:00Z,,true
`
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(labels)
	expect.Text(t, p.export("labels", ExportOptions{}), labels)
	consensus := p.export("csv", ExportOptions{})
	expect.Text(t, consensus, `file_name,age,unnameable,source,annotator,labelled_at,captured_at
a.jpg,2.5,false,human,annotator-1,2026-01-01T00:00:00Z,
b.jpg,9,false,human,admin,2026-01-03T00:00:00Z,
`)
	p.load(consensus)
	expect.Text(t, p.export("labels", ExportOptions{}), labels)
}

func TestTextStaysTextInSpreadsheets(t *testing.T) {
	p := newProject(t, awkwardPaths...)
	p.load(awkwardLabels)
	rows := expect.Must(csv.NewReader(strings.NewReader(p.export("csv", ExportOptions{}))).ReadAll())(t)
	var got []string
	for _, row := range rows[1:] {
		got = append(got, row[1])
	}
	expect.Text(t, strings.Join(got, "|"), `deer, "red"|NA|<b>|../Na/.|'007|'=1+1|na|''=1||`)
	expect.Text(t, rows[1][0]+" "+rows[1][9], "./=x.jpg '=annotator-1")
}
