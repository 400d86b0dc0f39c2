package exchange

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"labeler/internal/expect"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

func (p *fixture) loadWith(text string, options labelfile.ReadOptions) (*Report, error) {
	OfferFields(&options, p.images.CurrentFields())
	return Import(p.Context(), p.db, p.images, func(known question.Questions) (*labelfile.File, error) {
		options.Known = known
		return labelfile.Parse([]byte(text), options)
	}, ImportOptions{})
}

func (p *fixture) field(name string) string {
	var values []string
	for _, item := range p.images.images {
		values = append(values, p.images.CurrentFields().Value(name, item))
	}
	return strings.Join(values, ",")
}

var asFields = labelfile.ReadOptions{AsFields: true}

func TestFieldsJoinByImageOrByAField(t *testing.T) {
	p := newProject(t, "north/a.jpg", "north/b.jpg", "south/c.jpg")
	report := expect.Must(p.loadWith("Site;habitat\nNorth;wood\nwest;heath\n", asFields))(t)
	expect.Text(t, fmt.Sprint(report.Summary[0], report.Unmatched), "Imported fields for 2 images: habitat.[{3 west no image is described by this row yet}]")
	expect.Must(p.loadWith("habitat,cover\nwood,dense\n", asFields))(t)
	expect.Must(p.loadWith("image_id,species\nc,planted\n", asFields))(t)
	expect.Text(t, p.field("habitat")+" "+p.field("cover")+" "+p.field("species"), "wood,wood, dense,dense, ,,planted")
	if l := p.ledger(); len(l.Log())+len(l.Questions()) > 0 {
		t.Error("fields became labels or questions")
	}
	_, err := p.loadWith("site,habitat\neast,wood\n", asFields)
	expect.Error(t, err, "no image has a value", "east")
	_, err = p.loadWith("site,habitat\nnorth,wood\nnorth,heath\n", asFields)
	expect.Error(t, err, "both")
}

func TestDeploymentsOfOneSiteAreToldApartByTheirDates(t *testing.T) {
	p := newProject(t, "north/a.jpg", "north/b.jpg")
	p.images.images[0].CapturedAt = time.Date(2026, 3, 31, 23, 0, 0, 0, time.UTC)
	p.images.images[1].CapturedAt = time.Date(2026, 4, 1, 1, 0, 0, 0, time.UTC)
	expect.Must(p.loadWith("site,start,end,bait\nnorth,2026-03-01,2026-03-31,no\nnorth,2026-04-01T00:00:00-05:00,,yes\n", asFields))(t)
	expect.Text(t, p.field("bait"), "no,yes")
}

func TestATableGivesLabelsAndFieldsAtOnce(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg")
	expect.Must(p.loadWith("file,camera,species\na.jpg,7,fox\nb.jpg,8,\n", labelfile.ReadOptions{}))(t)
	expect.Text(t, p.answers()+p.field("camera"), "a.jpg map[species:fox]\n7,8")
}

func TestCamtrapRoundTrips(t *testing.T) {
	paths := []string{"north/a.jpg", "north/b.jpg", "north/c.jpg", "north/d.jpg", "north/e.jpg"}
	p := newProject(t, paths...)
	p.load("file,species,count,light\na.jpg,Vulpes vulpes,2,dusk:late\nb.jpg,empty,,\nc.jpg,unnameable,,\n")
	_, err := p.prepare("camtrap-dp", ExportOptions{})
	expect.Error(t, err, "latitude and longitude")
	expect.Must(p.loadWith("site,lat,lon,utc_offset\nnorth,50.5,4.25,+02:00\n", asFields))(t)
	expect.Error(t, expect.Must(p.prepare("camtrap-dp", ExportOptions{}))(t).Write(io.Discard), "north/a.jpg has none")
	for i := range p.images.images {
		p.images.images[i].CapturedAt = time.Date(2026, 3, 1+i, 10, 0, 0, 0, time.UTC)
	}
	exported := p.export("camtrap-dp", ExportOptions{Predictions: true})
	for _, want := range []string{
		"north,,north,50.5,4.25,,2026-03-01T10:00:00+02:00,2026-03-05T10:00:00+02:00,", ",media,animal,,Vulpes vulpes,2,", ",media,blank,", ",machine,labeler,,0.8765,",
	} {
		if !strings.Contains(exported, want) {
			t.Errorf("the package lacks %q", want)
		}
	}
	copied := newProject(t, paths...)
	expect.Must(copied.loadWith(exported, labelfile.ReadOptions{}))(t)
	expect.Text(t, copied.answers()+copied.field("latitude"), p.answers()+p.field("lat"))
	for _, q := range []*fixture{p, copied} {
		if again := expect.Must(q.loadWith(copied.export("camtrap-dp", ExportOptions{}), labelfile.ReadOptions{}))(t); again.Added+again.Changed > 0 {
			t.Errorf("a second import gave %v", again.Summary)
		}
	}
}

func TestOtherToolsFormatsKeepAnswersAndMarkTheModels(t *testing.T) {
	paths := []string{"a.jpg", "s/b.jpg", "c.jpg"}
	const all = "file,species,sex,age,nose_x,nose_y,tail_x,tail_y\ns/b.jpg,\"<red> & \"\"fox\"\"\",male,-1.5,320,120,,\n"
	for format, held := range map[string]string{
		"cvat": all, "timelapse": "file,species,sex,age\ns/b.jpg,=fox,male,-1.5\n", "yolo-pose": "file,nose_x,nose_y,tail_x,tail_y\ns/b.jpg,101.25,7,,\n",
	} {
		p := newProject(t, paths...)
		p.load(held)
		copied := newProject(t, paths...)
		copied.load(p.export(format, ExportOptions{Predictions: format != "yolo-pose"}))
		expect.Text(t, copied.answers(), p.answers())
	}
}

func TestAChangedPredictionIsACorrection(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg")
	p.load("file_name,species,age,annotator\nb.jpg,deer,1,A\nc.jpg,fox,,A\n")
	exported := p.export("csv", ExportOptions{Predictions: true})
	p.load(strings.NewReplacer("c.jpg,fox,1.5", "c.jpg,fox,0", "d.jpg,deer", "d.jpg,fox").Replace(exported))
	expect.Text(t, p.answers(), "b.jpg map[age:1 species:deer]\nc.jpg map[species:fox]\nc.jpg map[age:0]\nd.jpg map[species:fox]\n")
}
