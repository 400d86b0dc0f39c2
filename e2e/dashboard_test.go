package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"labeler/internal/report"
)

// detail waits until the first question's detail meets a condition.
func (s *server) detail(what string, holds func(report.Detail) bool) (d report.Detail) {
	s.t.Helper()
	eventually(s.t, what, func() bool {
		d = report.Detail{}
		s.Admin.Get("/progress/questions/1", &d)
		return holds(d)
	})
	return d
}

// caughtUp waits until the first question's curve ends at the present model, and has been scored on every audit.
func (s *server) caughtUp() report.Detail {
	s.t.Helper()
	s.CatchUp()
	var counts struct{ Labelled, Audits, Tests int }
	s.Admin.Get("/status", &counts)
	return s.detail("the curve", func(d report.Detail) bool {
		return d.Error != nil && d.Measured == counts.Audits && lastPoint(d).Labels == counts.Labelled-counts.Audits-counts.Tests
	})
}

// labelToAVerdict answers up to n fresh audits, and stops at the first question's verdict, which later labels would outdate.
func (s *server) labelToAVerdict(n int, questions ...string) {
	s.t.Helper()
	for range n {
		s.Admin.Label(1, questions...)
		var d report.Detail
		if s.Admin.Get("/progress/questions/1", &d); d.Verification.State != report.Running {
			return
		}
	}
	s.t.Fatalf("%d more audits gave no verdict", n)
}

func lastPoint(d report.Detail) report.CurvePoint {
	return d.Curves[0].Points[len(d.Curves[0].Points)-1]
}

func TestTooFewAuditsGiveNoNumber(t *testing.T) {
	s := serve(t, 100, speciesFlag)
	s.Admin.Label(22, "species")
	d := s.detail("four audits", func(d report.Detail) bool { return d.Measured == 4 })
	if d.Error != nil || len(d.Curves) > 0 || d.Acceptance.Share > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestCurveIsTheErrorOnAuditsAndSurvivesAKill(t *testing.T) {
	s := serve(t, 200, ageFlag)
	s.Admin.Label(10, "age")
	s.Admin.Label(50, "age")
	before := s.caughtUp()
	if first := before.Curves[0].Points[0]; first.Labels > 8 || first.Images != 12 {
		t.Errorf("later audits should sharpen the early steps, but the first is %+v", first)
	}

	var squares, audits float64
	for _, item := range s.gallery("label=present") {
		if item.Label.Purpose == "audit" {
			miss := item.Prediction.Answers["age"].(float64) - s.Truth[item.Image.FileName].Age
			squares += miss * miss
			audits++
		}
	}
	if rmse := math.Sqrt(squares / audits); math.Abs(rmse-before.Error.Value) > 1e-3 {
		t.Errorf("the gallery's predictions miss by %v, and the curve ends at %v", rmse, before.Error.Value)
	}

	s.Kill()
	s.Restart()
	// Gaps in the curve are filled at any time, so it may have gained points.
	after := s.caughtUp()
	lost := func(point report.CurvePoint) bool { return !slices.Contains(after.Curves[0].Points, point) }
	if slices.ContainsFunc(before.Curves[0].Points, lost) || lastPoint(after) != lastPoint(before) {
		t.Errorf("before %+v\nafter %+v", before.Curves, after.Curves)
	}
	table := string(s.Admin.Do("GET", "/progress/questions/1/curve.csv", nil).Body)
	if want := fmt.Sprintf("audit,48,%.6g,", before.Error.Value); !strings.HasPrefix(table, "measured_on,labels,rmse,") || !strings.Contains(table, want) {
		t.Errorf("no %q in\n%s", want, table)
	}
}

func TestVerifyingServesOnlyFreshAuditsUntilAVerdict(t *testing.T) {
	s := serve(t, 400, speciesFlag)
	verification := "/progress/questions/1/verification"
	s.Admin.Label(60, "species")
	s.caughtUp()
	if reply := s.Admin.Do("POST", verification, nil); reply.Status != http.StatusConflict {
		t.Errorf("without a target: %d %s", reply.Status, reply.Body)
	}
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.3}, nil)
	s.Admin.Post(verification, nil, nil)
	s.Admin.Label(5, "species")
	s.Kill()
	s.Restart()
	s.Admin.Label(3, "species")
	if d := s.detail("eight fresh audits", func(d report.Detail) bool { return d.Verification.Images == 8 }); d.Labels != 48 {
		t.Errorf("the model went on learning: %+v", d.Summary)
	}
	s.labelToAVerdict(12, "species")
	s.detail("a verdict", func(d report.Detail) bool { return d.Verification.State == report.Met })
	s.Admin.Label(5, "species")
	s.detail("learning to resume", func(d report.Detail) bool { return d.Labels > 48 })
}

func TestVerifyingEndsWhenStoppedOrOutOfAudits(t *testing.T) {
	s := serve(t, 60, speciesFlag)
	verification := "/progress/questions/1/verification"
	s.Admin.Label(20, "species")
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.1}, nil)
	s.Admin.Post(verification, nil, nil)
	s.Admin.Call("DELETE", verification, nil, nil)
	s.detail("the stop", func(d report.Detail) bool { return d.Verification.State == report.Stopped })
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.11}, nil)
	s.Admin.Post(verification, nil, nil)
	s.Admin.Label(25, "species")
	s.detail("the audits to run out", func(d report.Detail) bool { return d.Verification.State == report.Exhausted })
}

func TestBadGoalsAreRefusedByName(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	for _, c := range []struct{ path, body, field string }{
		{"/progress/questions/1/target", `{"target": 10}`, "target"},
		{"/progress/questions/1/target", `{"target": -0.1}`, "target"},
		{"/progress/questions/1/target", `{"target": NaN}`, "target"},
		{"/progress/questions/9/target", `{"target": 0.1}`, "question 9"},
		{"/progress/precision", `{"precision": 95}`, "precision"},
	} {
		if reply := s.Admin.Do("PUT", c.path, c.body); reply.Status/100 != 4 || !strings.Contains(string(reply.Body), c.field) {
			t.Errorf("%s %s: %d %s", c.path, c.body, reply.Status, reply.Body)
		}
	}
}

func TestLabelsReachAnOpenDashboardPastAStalledOne(t *testing.T) {
	s := serve(t, 80, speciesFlag)
	stalled, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	check(t, err)
	defer stalled.Close()
	_, err = fmt.Fprintf(stalled, "GET /api/v1/progress/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", s.Admin.Token)
	check(t, err)

	request, err := http.NewRequest(http.MethodGet, s.URL+"/api/v1/progress/events", nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Admin.Token)
	stream, err := httpClient.Do(request)
	check(t, err)
	defer stream.Body.Close()

	s.Admin.Label(60, "species")
	for lines := bufio.NewScanner(stream.Body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			var overview report.Overview
			check(t, json.Unmarshal([]byte(data), &overview))
			if overview.Status.Labels == 60 && overview.Questions[0].Error != nil {
				return
			}
		}
	}
	t.Error("the stream ended without the labels")
}

func TestDashboardInTheBrowser(t *testing.T) {
	s := serve(t, 300, speciesFlag, ageFlag, poseFlag)
	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("nothing has been measured")
	s.Admin.Label(20, "species", "age", "pose")
	b.WaitText("4 of the 10 needed")
	b.Inspect("dashboard-few")

	s.Admin.Label(50, "species", "age", "pose")
	b.WaitText("going by 14 audit images")
	b.Fill("#target", "40\r")
	b.WaitText("The target looks met")
	b.Click("#verification button")
	b.WaitText("Verifying")
	s.labelToAVerdict(15, "species", "age", "pose")
	b.WaitText("Verified.")
	b.Inspect("dashboard-classes")

	b.Click("#questions button:nth-child(2)")
	b.WaitText("Predicted against labelled")
	b.Inspect("dashboard-slider")
	b.Click("#questions button:nth-child(3)")
	b.WaitText("Error by landmark")

	s.Kill()
	b.WaitText("Not live")
	s.Restart()
	b.Wait(`!document.body.innerText.includes("Not live")`)
}

func TestEveryPairIsDrawnWhereLabelsRepeat(t *testing.T) {
	s := serve(t, 5, ageFlag)
	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("Not measured yet")
	drawn := evaluate[int](b, `import("/static/js/dashboard/misses.js").then(async ({showPairs}) => {
		const dots = new Set(), {arc} = Path2D.prototype;
		Path2D.prototype.arc = function (x, y, ...rest) { dots.add(x + " " + y); arc.call(this, x, y, ...rest); };
		showPairs({error: {}, pairs: [[0, 1], [0, 9], [0, 20], [30, 30], [60, 59], [60, 40], [60, 15], [60, 5]]});
		await new Promise(painted => requestAnimationFrame(painted));
		return dots.size;
	})`)
	if drawn != 8 {
		t.Errorf("%d of 8 dots are drawn", drawn)
	}
}

// labelFile writes the true species of some of the images, by their serial numbers, as a CSV file.
func (p *project) labelFile(name string, from, to int) string {
	table := "file_name,species\n"
	for i := from; i < to; i++ {
		file := fmt.Sprintf("site%d/%04d.png", i%2, i)
		table += file + "," + p.Truth[file].Species + "\n"
	}
	p.Write(name, []byte(table))
	return name
}

func TestImportedLabelsAndTestSetGiveAWholeCurve(t *testing.T) {
	s := serve(t, 150, speciesFlag)
	s.Run("import", s.labelFile("labels.csv", 0, 64))
	// The first ten of these have been learnt from, and may count only once the model has forgotten them.
	s.Run("import", s.labelFile("test.csv", 54, 104), "--test")
	d := s.detail("a replayed curve", func(d report.Detail) bool {
		return d.Error != nil && d.Measured == 50 && len(d.Curves[0].Points) >= 8
	})
	if first := d.Curves[0].Points[0]; d.Source != "test" || first.Labels != 4 || first.Images != 50 || lastPoint(d).Labels != 54 {
		t.Errorf("got %+v", d.Curves)
	}
}

func TestExportAcceptsOnlyWhatTheAuditsBack(t *testing.T) {
	s := serve(t, 300, speciesFlag)
	accepted := func() int {
		return strings.Count(string(s.Admin.Do("GET", "/export?predictions=true&precision=0.8", nil).Body), "hare")
	}
	s.Admin.Call("PUT", "/progress/precision", object{"precision": 0.8}, nil)
	s.Admin.Label(50, "species")
	if d, hares := s.caughtUp(), accepted(); d.Acceptance.Share > 0 || hares != len(s.gallery("label=3")) {
		t.Errorf("with ten audits: %+v, and %d hares exported", d.Acceptance, hares)
	}
	s.Admin.Label(60, "species")
	s.detail("acceptance", func(d report.Detail) bool { return d.Acceptance.Share > 0.8 })
	if hares := accepted(); hares < 80 || hares > 100 {
		t.Errorf("%d of 100 hares exported", hares)
	}
}

func TestLandmarksAreMeasuredAndVerified(t *testing.T) {
	s := serve(t, 200, poseFlag)
	s.Admin.Label(50, "pose")
	if d := s.caughtUp(); len(d.Points) != 2 || d.Points[0].Error == nil {
		t.Fatalf("got %+v", d)
	}
	s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 1000}, nil)
	eventually(t, "the waiting audits to be placed", func() bool {
		return s.Admin.Do("POST", "/progress/questions/1/verification", nil).Status == http.StatusNoContent
	})
	s.labelToAVerdict(8, "pose")
	s.detail("a verdict", func(d report.Detail) bool { return d.Verification.State == report.Met })
}
