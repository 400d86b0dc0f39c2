package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"labeler/internal/imagefile/imagetest"
	"labeler/internal/report"
	"labeler/internal/results"
)

// serial returns the number in a project's file name, such as 12 for site0/0012.png.
func serial(fileName string) int {
	n, _ := strconv.Atoi(strings.TrimSuffix(fileName[strings.Index(fileName, "/")+1:], ".png"))
	return n
}

// serveVisits serves a project in which each site's images come in events of two frames.
func serveVisits(t *testing.T, images int, args ...string) *server {
	p := newProject(t, images)
	start := time.Date(2024, 5, 20, 0, 0, 0, 0, time.UTC)
	for name := range p.Truth {
		file, err := os.ReadFile(p.Path("photos/" + name))
		check(t, err)
		picture, err := png.Decode(bytes.NewReader(file))
		check(t, err)
		i := serial(name)
		taken := start.Add(time.Duration(i/4)*7*time.Hour + time.Duration(i%4)*time.Second)
		p.Write("photos/"+name, imagetest.WithExif(imagetest.JPEG(picture), 1, taken))
	}
	return p.Serve(append(args, "--fields=site")...)
}

// trueResults works out every count and mean by site, keyed as "question answer site".
func (s *server) trueResults(perEvent bool) map[string]float64 {
	units := map[string][]truth{}
	for name, is := range s.Truth {
		unit := name
		if perEvent {
			unit = fmt.Sprint(name[:5], "/", serial(name)/4)
		}
		units[unit] = append(units[unit], is)
	}
	want := map[string]float64{}
	for unit, frames := range units {
		seen := map[string]bool{}
		for _, is := range frames {
			want["age  "+unit[:5]] += is.Age / float64(len(frames)) / float64(len(units)/2)
			if !seen[is.Species] {
				seen[is.Species] = true
				want["species "+is.Species+" "+unit[:5]]++
			}
		}
	}
	return want
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	check(t, err)
	return value
}

func TestResultsHoldTheTruthAndCloseOnIt(t *testing.T) {
	s := serveVisits(t, 120, speciesFlag, ageFlag)
	// misses counts the intervals that leave out the truth, and returns the widest.
	misses := func(per string) (missed int, widest float64) {
		want := s.trueResults(per == "event")
		rows := records(t, s.Run("results", "--by=site", "--per="+per))
		if len(rows) != len(want) {
			t.Fatalf("%d rows, want %d", len(rows), len(want))
		}
		for _, row := range rows {
			truth := want[row["question"]+" "+row["answer"]+" "+row["site"]]
			low, high := number(t, row["low"]), number(t, row["high"])
			if truth < low-1e-6 || truth > high+1e-6 {
				missed++
			}
			widest = max(widest, high-low)
		}
		return missed, widest
	}
	s.Admin.Call("PUT", "/settings", object{"audit_share": 0}, nil)
	s.Admin.Label(20, "species", "age")
	for _, per := range []string{"image", "event"} {
		if missed, widest := misses(per); missed > 0 || widest < 15 {
			t.Errorf("without audits, per %s: %d intervals miss, and the widest is %v", per, missed, widest)
		}
	}
	s.Admin.Call("PUT", "/settings", object{}, nil)
	s.Admin.Label(100, "species", "age")
	for _, per := range []string{"image", "event"} {
		if missed, widest := misses(per); missed > 0 || widest > 1e-6 {
			t.Errorf("with all labelled, per %s: %d intervals miss, and the widest is %v", per, missed, widest)
		}
	}
	printed := s.Run("results", "--by=site", "--by=month", "--question=species")
	if !strings.HasPrefix(printed, "question,answer,site,month,images,estimate,low,high\nspecies,deer,site0,2024-05,60,20,20,20\n") {
		t.Errorf("got %s", printed)
	}
	if served := s.Admin.Do("GET", "/results/table.csv?by=site&by=month&question=species", nil); string(served.Body) != printed {
		t.Errorf("the API gives %s", served.Body)
	}
}

func TestResultsCorrectASeasonOnWhichTheModelIsWrong(t *testing.T) {
	s := serveFirstSeason(t, 300, 300, speciesFlag)
	for name, is := range s.later {
		is.Species = "fox"
		s.later[name] = is
	}
	s.Admin.Label(100, "species")
	s.add(300)
	foxes := func() results.Row {
		var table results.Table
		s.Admin.Get("/results", &table)
		return table.Rows[1]
	}
	if fox := foxes().Estimate; fox.Low > 400 || fox.High < 400 {
		t.Errorf("before the new season's audits: %+v", fox)
	}
	s.Admin.Label(40, "species")
	if fox := foxes().Estimate; math.Abs(fox.Value-400) > 30 || fox.Width() > 120 {
		t.Errorf("after them: %+v", fox)
	}
}

func TestNarrowingAsksItsAuditsAndLeavesTheDashboardAlone(t *testing.T) {
	s := serve(t, 500, ageFlag, "--fields=site")
	s.Admin.Label(80, "age")
	audited := s.caughtUp().Measured
	var table struct {
		results.Table
		ExtraAudits int `json:"extra_audits"`
	}
	s.Admin.Get("/results?by=site", &table)
	wanted := table.Rows[1].Estimate.Width() / 3
	var plan results.Plan
	s.Admin.Post(fmt.Sprintf("/results/narrowing?by=site&group=site1&width=%v", wanted), nil, &plan)
	s.Admin.Label(3, "age")
	s.Kill()
	s.Restart()
	eventually(t, "the audits to be waiting again", func() bool {
		s.Admin.Get("/results?by=site", &table)
		return table.ExtraAudits == plan.Audits-3
	})
	for _, name := range s.Admin.Label(plan.Audits-3, "age") {
		if !strings.HasPrefix(name, "site1/") {
			t.Fatalf("%s was asked", name)
		}
	}
	s.Admin.Get("/results?by=site", &table)
	if width := table.Rows[1].Estimate.Width(); width > 1.7*wanted || table.ExtraAudits > 0 {
		t.Errorf("%d audits gave a width of %v, for %v wanted", plan.Audits, width, wanted)
	}
	s.detail("the error to rest on the ordinary audits alone", func(d report.Detail) bool { return d.Error != nil && d.Measured == audited })
}

func TestBadResultQueriesNameTheirCause(t *testing.T) {
	s := serve(t, 12, speciesFlag, ageFlag)
	s.Admin.Label(4, "species", "age")
	if _, err := s.Try("results", "--out=results.xlsx"); err == nil || !strings.Contains(err.Error(), "CSV") {
		t.Errorf("a workbook's name gives %v", err)
	}
	for path, want := range map[string]string{
		"/results?by=site":                                          "--fields",
		"/results?per=event":                                        "capture time",
		"/results?question=colour":                                  "colour",
		"/results/chart.svg":                                        "name one",
		"/results/narrowing?question=age&width=0":                   "above 0",
		"/results/difference?question=age&by=batch&group=1&minus=7": "no result",
	} {
		if reply := s.Admin.Do("GET", path, nil); reply.Status/100 != 4 || !strings.Contains(string(reply.Body), want) {
			t.Errorf("%s: %d %s", path, reply.Status, reply.Body)
		}
	}
	s.Write("taken.csv", []byte("mine"))
	if _, err := s.Try("results", "--out=taken.csv"); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("got %v", err)
	}
	if reply := s.Client("A").Do("GET", "/results", nil); reply.Status != http.StatusForbidden {
		t.Errorf("an annotator got %d", reply.Status)
	}
}

func TestImagesWithoutAFieldsValueAreAGroupOfTheirOwn(t *testing.T) {
	s := serve(t, 40, ageFlag)
	s.Write("plates.csv", []byte("file_name,treatment\nsite0/0000.png,=drug\nsite1/0001.png,=drug\n"))
	s.Run("import", "plates.csv", "--as-fields")
	s.Admin.Label(40, "age")
	rows := records(t, s.Run("results", "--by=treatment"))
	if len(rows) != 2 || rows[0]["images"] != "38" || rows[1]["treatment"] != "'=drug" {
		t.Fatalf("got %v", rows)
	}
	var difference results.Difference
	s.Admin.Get("/results/difference?by=treatment&group=%3Ddrug&minus=(none)", &difference)
	if want := number(t, rows[1]["estimate"]) - number(t, rows[0]["estimate"]); math.Abs(difference.Estimate.Value-want) > 1e-6 {
		t.Errorf("got %+v, want %v", difference, want)
	}
}

func TestTheReportHasTheProjectsOwnFigures(t *testing.T) {
	s := serve(t, 150, "--classes=species=deer,fox,hare,<b>", ageFlag, "--fields=site")
	s.Admin.Label(60, "species", "age")
	d := s.caughtUp()
	s.Stop()
	s.Run("results", "--by=site", "--report=report.html")
	file, err := os.ReadFile(s.Path("report.html"))
	check(t, err)
	page := strings.Join(strings.Fields(string(file)), " ")
	for _, want := range []string{
		"We analysed 150 images", "One person labelled 60 of them", "12 were audits", "Confusion matrix", "<polygon", "&lt;b&gt;",
		fmt.Sprintf("to %.1f%%) on 12 audit images", 100*d.Error.High),
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	for _, unwanted := range []string{"<b>", "<script", "src=", "href=", "<no value>"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the report has %q", unwanted)
		}
	}
}

func TestResultsInTheBrowser(t *testing.T) {
	s := serveVisits(t, 240, speciesFlag, ageFlag)
	s.Admin.Label(70, "species", "age")
	b := s.Browser(s.Link)
	b.Open("/results?by=site&answer=fox")
	b.WaitText("Count of fox")
	b.WaitText("In share:")
	b.Wait(`document.querySelectorAll(".figure svg").length === 3`)
	b.Inspect("results")
	b.Resize(360, 740)
	b.Wait(`[...document.querySelectorAll(".figure svg")].every((svg) => svg.viewBox.baseVal.width <= 360 && svg.getBoundingClientRect().right <= 360)`)
	b.Inspect("results-phone")
	b.Resize(1280, 800)
	b.Wait(`document.querySelector("#chart svg").viewBox.baseVal.width === 720`)

	saved := evaluate[string](b, `new Promise(resolve => {
		URL.createObjectURL = blob => { createImageBitmap(blob).then(image => resolve(blob.type + " " + image.width)); return "#"; };
		HTMLAnchorElement.prototype.click = () => {};
		document.querySelector("#chart button:last-child").click();
	})`)
	if saved != "image/png 2160" {
		t.Errorf("the PNG is %q", saved)
	}

	b.Click("#table button")
	b.WaitText("That takes about")
	b.Inspect("results-narrow")
	b.Click("#narrow-start")
	b.WaitText("waiting to narrow an estimate")
	b.Click("#notes button")
	b.Wait(`!document.body.innerText.includes("waiting to narrow")`)
}

func TestTheTeamPageShowsARaterWhoReadsHigh(t *testing.T) {
	s := serve(t, 200, ageFlag)
	s.Admin.Call("PUT", "/settings", object{"second_opinion_share": 1}, nil)
	s.Admin.Label(30, "age")
	high := s.Client("B")
	for range 30 {
		next := high.Next()
		high.Post("/labels", object{"lease": next.Lease, "answers": object{"age": min(60, s.Truth[next.Image.FileName].Age+8)}, "next": false}, nil)
	}
	s.Stop()
	s.Restart()
	s.CatchUp()
	var list struct{ Raters []report.Rater }
	s.Admin.Get("/people/raters", &list)
	admin, reader := list.Raters[0], list.Raters[1]
	if reader.Offset.Low < 4 || reader.Offset.High > 10 || admin.Accepts == nil || admin.Agrees == nil || admin.Accepts.Of+admin.Agrees.Of > 30 {
		t.Errorf("got %+v and %+v", admin, reader)
	}
	b := s.Browser(s.Link)
	b.Open("/team")
	b.WaitText("Reads high")
	b.Inspect("team-raters")
}

func TestResultsCountTagsAndOnlyWhereAQuestionApplies(t *testing.T) {
	s := serve(t, 300, speciesFlag, ageFlag, "--tags=looks=old,red", ageUnlessHare)
	if rows := records(t, s.Run("results", "--question=looks")); len(rows) != 2 || rows[0]["low"] != "0" || rows[0]["high"] != "300" {
		t.Errorf("before any label: %v", rows)
	}
	want := map[string]float64{}
	answersTo := func(name string) object {
		is := s.Truth[name]
		looks := []string{}
		if is.Age > 30 {
			looks = append(looks, "old")
		}
		if is.Species == "fox" {
			looks = append(looks, "red")
		}
		if is.Species == "hare" {
			return object{"species": is.Species, "looks": looks}
		}
		return object{"species": is.Species, "looks": looks, "age": is.Age}
	}
	for name, is := range s.Truth {
		for _, tag := range answersTo(name)["looks"].([]string) {
			want["looks "+tag]++
		}
		want["species "+is.Species]++
		if is.Species != "hare" {
			want["age "] += is.Age / 200
		}
	}
	for range 150 {
		next := s.Admin.Next()
		s.Admin.Post("/labels", object{"lease": next.Lease, "answers": answersTo(next.Image.FileName), "next": false}, nil)
	}
	for _, row := range records(t, s.Run("results")) {
		truth := want[row["question"]+" "+row["answer"]]
		estimate := number(t, row["estimate"])
		if width := number(t, row["high"]) - number(t, row["low"]); math.Abs(estimate-truth) > max(width, 0.5) || width > 0.5*truth {
			t.Errorf("got %v, want %v", row, truth)
		}
	}
}
