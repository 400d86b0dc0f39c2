package exchange

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/expect"
	"labeler/internal/fields"
	"labeler/internal/question"
)

// CurrentFields names the first folder level site, if there is one.
func (m *memoryImages) CurrentFields() *catalog.Fields {
	var settings fields.Settings
	if slices.ContainsFunc(m.images, func(item question.Image) bool { return strings.HasPrefix(item.Path, "north/") }) {
		settings.Levels = []string{"site"}
	}
	timed := slices.ContainsFunc(m.images, func(item question.Image) bool { return !item.CapturedAt.IsZero() })
	set := fields.NewSet(settings, m.columns, fields.Metadata{Time: timed})
	return &catalog.Fields{Set: set, Events: func() *fields.Events { return set.Events(slices.Values(m.images)) }}
}

// lastColumns keeps the last n cells of each line.
func lastColumns(table string, n int) string {
	var lines []string
	for line := range strings.Lines(table) {
		cells := strings.Split(line, ",")
		lines = append(lines, strings.Join(cells[len(cells)-n:], ","))
	}
	return strings.Join(lines, "")
}

func TestEventsAndFieldsAreExported(t *testing.T) {
	p := newProject(t, "north/a.jpg", "north/b.jpg", "north/c.jpg", "north/d.jpg", "north/e.jpg", "south/f.jpg")
	start := time.Date(2024, 5, 6, 6, 59, 50, 0, time.UTC)
	for i, second := range []int{500, 0, 20, 40, 45} {
		p.images.images[i].CapturedAt = start.Add(time.Duration(second) * time.Second)
	}
	p.load("file_name,species,size\nnorth/a.jpg,empty,\nnorth/b.jpg,fox,1.5\nnorth/c.jpg,Empty,2.5\nnorth/d.jpg,empty,\nsouth/f.jpg,deer,\n")
	expect.Text(t, lastColumns(p.export("csv", ExportOptions{}), 4), `event,site,month,hour
2,north,2024-05,7
1,north,2024-05,6
1,north,2024-05,7
1,north,2024-05,7
,south,,
`)
	expect.Text(t, p.export("events", ExportOptions{}), `event,first_file_name,start,end,images,labelled,predicted,species,species_images,size,size_max,site,month,hour
1,north/b.jpg,2024-05-06T06:59:50,2024-05-06T07:00:35,4,3,0,fox,empty: 2; fox: 1,2,2.5,north,2024-05,6
2,north/a.jpg,2024-05-06T07:08:10,2024-05-06T07:08:10,1,1,0,empty,empty: 1,,,north,2024-05,7
3,south/f.jpg,,,1,1,0,deer,deer: 1,,,south,,
`)
	_, err := p.try(p.export("events", ExportOptions{}), ImportOptions{})
	expect.Error(t, err, "table of events")
}

func TestFramesAndBoxesAreExportedWithTheirPlaces(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load("file_name,species\na.jpg,fox\nb.jpg,deer\n")
	p.images.images[0].Part = question.Part{Kind: question.Frame, Frame: 30, Time: 1200 * time.Millisecond}
	p.images.images[1].Box = image.Rect(0, 5, 30, 45)
	p.images.images[1].Detection.Confidence = 1
	expect.Text(t, lastColumns(p.export("csv", ExportOptions{}), 7), "frame,time_s,box_left,box_top,box_width,box_height,event\n30,1.2,,,,,\n,,0,5,30,40,\n")
}

func (*memoryImages) ReadsWords() bool { return false }

func (*memoryImages) Words() catalog.WordsProgress { return catalog.WordsProgress{} }

func (m *memoryImages) Boxes() catalog.BoxSummary {
	return catalog.BoxSummary{BoxSettings: catalog.BoxSettings{On: slices.ContainsFunc(m.images, question.Image.IsBox)}}
}

func TestAnEventWithNoTagDiffersFromOneThatWasNotAsked(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	p.load(`{"file_name":"a.jpg","answers":{"seen":[]}}
{"file_name":"b.jpg","answers":{"seen":null}}`)
	expect.Text(t, lastColumns(p.export("events", ExportOptions{}), 2), "seen,seen_images\nnone,\n,\n")
}

func TestAnExportOfBoxesComesBackToItsOwnQuestion(t *testing.T) {
	p := newProject(t, "a.jpg")
	p.load("file_name,species,sex\na.jpg,fox,male\n")
	p.images.images[0].Box = image.Rect(0, 5, 30, 45)
	p.images.images[0].WholeSize = image.Pt(640, 480)
	if report := p.load(p.export("coco-boxes", ExportOptions{Question: "sex"})); report.Unchanged != 1 {
		t.Errorf("got %v", report.Summary)
	}
}
