package e2e

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type bulkOutcome struct{ Action, Changed, Accepted, Measuring, Unchanged int }

func (s *server) bulk(query string, body object) (outcome bulkOutcome) {
	s.t.Helper()
	s.Admin.Post("/gallery/actions?"+query, body, &outcome)
	return outcome
}

func (s *server) undo(action int) {
	s.t.Helper()
	s.Admin.Post(fmt.Sprintf("/actions/%d/undo", action), nil, nil)
}

func idsOf(items []galleryItem) (ids []int) {
	for _, item := range items {
		ids = append(ids, item.Image.ID)
	}
	return ids
}

func TestAcceptedGuessesMeasureNothing(t *testing.T) {
	s := serve(t, 300, speciesFlag)
	s.Admin.Label(60, "species")
	before := s.caughtUp()
	results := s.Admin.Do("GET", "/results/table.csv", nil).Body
	pending := s.gallery("status=pending")
	reserved := len(slices.DeleteFunc(slices.Clone(pending), func(item galleryItem) bool { return !item.Reserved }))

	// Giving the model's own answer to all that it picked out is accepting too.
	foxes := s.bulk("prediction=2&label=absent", object{"do": "label", "all": true, "answers": object{"species": "fox"}})
	rest := s.bulk("", object{"do": "accept", "all": true})
	if foxes.Accepted == 0 || foxes.Accepted != foxes.Changed || foxes.Accepted+rest.Accepted != 240-reserved || rest.Measuring < reserved {
		t.Fatalf("with %d reserved: %+v, then %+v", reserved, foxes, rest)
	}
	s.Stop()
	s.Restart()
	s.CatchUp()
	if status := s.Admin.Status(); status.Labels != 60 || status.Pending != reserved || len(s.gallery("status=pending")) != reserved {
		t.Errorf("%+v, with %d reserved", status, reserved)
	}
	if after := s.caughtUp(); after.Labels != before.Labels || after.Measured != before.Measured || !reflect.DeepEqual(after.Error, before.Error) {
		t.Errorf("the error went from %+v to %+v", before.Summary, after.Summary)
	}
	if now := s.Admin.Do("GET", "/results/table.csv", nil).Body; string(now) != string(results) {
		t.Errorf("the results went from\n%s to\n%s", results, now)
	}
	s.Admin.Post("/results/narrowing?question=species&answer=fox&width=4", nil, nil)
	if drawn := len(s.gallery("status=pending")); drawn <= reserved || s.Admin.Status().Pending != drawn {
		t.Errorf("narrowing asks %d images, %d being reserved: %+v", drawn, reserved, s.Admin.Status())
	}
	s.Admin.Call("DELETE", "/results/narrowing", nil, nil)
	if status := s.Admin.Status(); status.Pending != reserved {
		t.Errorf("after narrowing has stopped: %+v", status)
	}
	exported := s.Run("export")
	if strings.Count(exported, ",model,,") != 240-reserved || strings.Count(exported, ",human,admin,") != 60 {
		t.Errorf("exported:\n%s", exported)
	}
	s.Write("back.csv", []byte(exported))
	s.Run("import", "back.csv")
	if got := strings.Count(s.Run("export"), ",human,admin,"); got != 60 {
		t.Errorf("after importing the export, %d rows are people's", got)
	}

	first := s.gallery("status=accepted&prediction=1")[0]
	s.bulk("", object{"do": "label", "images": []int{first.Image.ID}, "answers": object{"species": "deer"}})
	s.undo(rest.Action)
	if accepted := s.gallery("status=accepted"); len(accepted) != foxes.Accepted || s.Admin.Status().Labels != 61 {
		t.Errorf("after the undo %d are accepted, not %d", len(accepted), foxes.Accepted)
	}
}

func TestBulkWorkLeavesAuditsAlone(t *testing.T) {
	s := serve(t, 150, speciesFlag, "--tags=marks=collar,wet")
	s.Client("annotator-1").Label(40, "species")
	audits := s.gallery("status=audit")
	all := s.gallery("")
	reserved := slices.DeleteFunc(slices.Clone(all), func(item galleryItem) bool { return !item.Reserved || item.Label != nil })
	measuring := len(audits) + len(reserved)

	hares := s.bulk("", object{"do": "label", "images": idsOf(all), "answers": object{"species": "hare"}})
	if got := len(s.gallery("label=3&status=labelled")) - len(s.gallery("label=3&status=audit")); hares.Measuring != measuring || got != 150-measuring {
		t.Errorf("%+v: %d hares, and %d images measure", hares, got, measuring)
	}
	if now := s.gallery("status=audit"); len(audits) == 0 || !slices.EqualFunc(now, audits, func(a, b galleryItem) bool { return reflect.DeepEqual(a.Label, b.Label) }) {
		t.Error("the audits changed")
	}
	collars := s.bulk("question=2", object{"do": "add_tag", "all": true, "tag": "collar"})
	wet := s.bulk("question=2&folder=site1/", object{"do": "add_tag", "all": true, "tag": "wet"})
	s.bulk("question=2", object{"do": "remove_tag", "all": true, "tag": "collar"})
	if got := len(s.gallery("question=2&label=2")); collars.Changed != 150-measuring || got != wet.Changed || len(s.gallery("question=2&label=1")) > 0 {
		t.Errorf("%+v, %+v, and %d are wet", collars, wet, got)
	}
	s.undo(hares.Action)
	for _, item := range s.gallery("label=present") {
		if item.Label.Answers["species"] != s.Truth[item.Image.FileName].Species {
			t.Errorf("after the undo, %s is %v", item.Image.FileName, item.Label.Answers)
		}
	}

	for name, body := range map[string]object{
		"only an audit": {"do": "set_aside", "images": idsOf(audits[:1])},
		"no images":     {"do": "accept"},
		"no such class": {"do": "label", "all": true, "answers": object{"species": "wolf"}},
		"no such tag":   {"do": "add_tag", "all": true, "tag": "deer"},
		"no answer":     {"do": "label", "all": true},
		"no such image": {"do": "set_aside", "images": []int{9999}},
	} {
		if reply := s.Admin.Do("POST", "/gallery/actions", body); reply.Status/100 != 4 {
			t.Errorf("%s: %d %s", name, reply.Status, reply.Body)
		}
	}
	if reply := s.Client("annotator-2").Do("POST", "/gallery/actions", object{"do": "accept", "all": true}); reply.Status != http.StatusForbidden {
		t.Errorf("an annotator: %d", reply.Status)
	}
}

func TestImagesThatAreSetAsideAreNotAsked(t *testing.T) {
	s := serve(t, 100, speciesFlag).withoutAudits()
	request := object{"do": "set_aside", "all": true, "except": []int{1, 2}, "key": "once"}
	aside := s.bulk("folder=site0/", request)
	if again := s.bulk("folder=site0/", request); again.Action != aside.Action || s.Admin.Status().Pending != 100-aside.Changed {
		t.Fatalf("%+v, then %+v, and %+v", aside, again, s.Admin.Status())
	}
	marked := s.gallery("status=set_aside")
	for _, name := range s.Admin.Label(30, "species") {
		if slices.ContainsFunc(marked, func(item galleryItem) bool { return item.Image.FileName == name }) {
			t.Errorf("%s was asked", name)
		}
	}
	if s.bulk("", object{"do": "reopen", "all": true}).Changed != aside.Changed || s.Admin.Status().Pending != 70 {
		t.Errorf("after reopening: %+v", s.Admin.Status())
	}
}

func TestGalleryOrders(t *testing.T) {
	s := serve(t, 200, speciesFlag, ageFlag)
	s.Admin.Label(60, "species", "age")
	s.caughtUp()
	shown := len(slices.DeleteFunc(s.gallery(""), func(item galleryItem) bool { return item.Reserved }))
	var ages, confidences []float64
	for _, item := range s.gallery("question=2&sort=-value") {
		if item.Label != nil {
			ages = append(ages, -item.Label.Answers["age"].(float64))
		} else {
			ages = append(ages, -item.Prediction.Answers["age"].(float64))
		}
	}
	for _, item := range s.gallery("label=absent&sort=confidence") {
		confidences = append(confidences, item.Prediction.Certainty["species"].Confidence)
	}
	if len(ages) != shown || !slices.IsSorted(ages) || len(confidences) != shown-60 || !slices.IsSorted(confidences) {
		t.Errorf("of %d: ages %v, confidences %v", shown, ages, confidences)
	}
	var species []string
	for _, item := range s.gallery("sort=likeness") {
		species = append(species, s.Truth[item.Image.FileName].Species)
	}
	if len(species) != shown || len(slices.Compact(species)) > 6 {
		t.Errorf("by likeness: %v", species)
	}
	if got := len(s.gallery("sort=-time")); got != 200 {
		t.Errorf("by time: %d", got)
	}
}

func tileAt(n int) string { return fmt.Sprintf(".selectable:nth-child(%d) .tile", n) }

// mouse sends a mouse event to the middle of an element.
func (b *browser) mouse(kind input.DispatchMouseEventType, selector string, modifiers chromedp.Modifier) {
	b.t.Helper()
	at := evaluate[[2]float64](b, fmt.Sprintf(`(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())`, selector))
	b.mouseAt(kind, at, modifiers)
}

func (b *browser) mouseAt(kind input.DispatchMouseEventType, at [2]float64, modifiers chromedp.Modifier) {
	b.t.Helper()
	_, err := chromedp.Call(b.Chromium(), input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: 1, Modifiers: int64(modifiers),
	})
	check(b.t, err)
}

func TestSelectingInTheBrowser(t *testing.T) {
	s := serve(t, 300, speciesFlag)
	s.Admin.Label(60, "species")
	s.caughtUp()
	b := s.Browser(s.Link)
	b.Open("/gallery?status=pending&sort=likeness")
	b.Click(".selectable:nth-child(1) input")
	b.mouse("mousePressed", tileAt(3), chromedp.ModifierShift)
	b.mouse("mouseReleased", tileAt(3), chromedp.ModifierShift)
	b.WaitText("3 selected")
	b.mouse("mousePressed", tileAt(4), 0)
	b.mouse("mouseMoved", tileAt(5), 0)
	b.mouse("mouseReleased", tileAt(5), 0)
	b.WaitText("5 selected")
	b.Inspect("gallery-selected")
	// Any species may come first. Wrong labels would change the guesses that are accepted below.
	species := s.Truth[evaluate[string](b, `document.querySelector(".tile img").alt`)].Species
	b.Press("l" + strings.Repeat(kb.ArrowDown, 1+slices.Index(speciesNames, species)))
	b.Press(kb.Tab + kb.Enter)
	b.WaitText("5 images labelled")
	b.Wait(`document.querySelector(".tile").innerText.includes("labelled") && document.activeElement.matches(".tile")`)

	b.Press(kb.ArrowRight + " ")
	b.Press(kb.ArrowRight, kb.ModifierShift)
	b.WaitText("2 selected")
	b.Press("x")
	b.WaitText("2 images set aside")
	b.Wait(`document.querySelectorAll(".set-aside").length === 2`)

	b.Press("a")
	b.WaitText("233 selected")
	b.Press("y")
	b.Click("dialog .primary")
	b.WaitText("audit or test images left out")
	b.Wait(`document.querySelectorAll(".accepted").length > 50`)
	b.Inspect("gallery-accepted")

	b.Open("/gallery?status=accepted")
	b.Click("#undo")
	b.WaitText("Undone")
	if labels := s.Admin.Status().Labels; labels != 65 || len(s.gallery("status=accepted")) > 0 || len(s.gallery("status=set_aside")) != 2 {
		t.Errorf("%d labels", labels)
	}
}

func TestCountsAndChartsLeadToTheirImages(t *testing.T) {
	s := serve(t, 200, speciesFlag, ageFlag, "--fields=site")
	s.Admin.Label(80, "species", "age")
	detail := s.caughtUp()
	b := s.Browser(s.Link)
	shows := func(images int) {
		t.Helper()
		b.Wait(fmt.Sprintf(`parseInt(document.querySelector("#more").innerText) === %d`, images))
	}
	b.Open("/dashboard")
	b.Click(`#counts a[href$="audit"]`)
	shows(detail.Measured)

	cell := detail.Confusion[0]
	b.Open("/dashboard")
	b.Click(fmt.Sprintf(`#confusion a[href$="cell=%d%%2C%d"]`, cell.Label, cell.Predicted))
	shows(cell.Images)
	b.Inspect("gallery-cell")

	b.Open("/dashboard#2")
	b.Click("#pairs-card a")
	shows(detail.Measured)
	b.Open("/dashboard#2")
	b.Wait(`document.querySelector("#pairs .u-over")`)
	// The dots lie along the diagonal.
	area := evaluate[[4]float64](b, `(over => {
		over.scrollIntoView({block: "center"});
		const {left, bottom, width, height} = over.getBoundingClientRect();
		return [left, bottom, width, height];
	})(document.querySelector("#pairs .u-over"))`)
	var at [2]float64
	for along := 0.02; along < 1 && evaluate[bool](b, `document.querySelector("#pairs .chart-tip").hidden`); along += 0.02 {
		at = [2]float64{area[0] + along*area[2], area[1] - along*area[3]}
		b.mouseAt("mouseMoved", at, 0)
	}
	b.mouseAt("mousePressed", at, 0)
	b.mouseAt("mouseReleased", at, 0)
	shows(1)

	b.Open("/results?by=site&answer=fox")
	b.Wait(`document.querySelector('#chart [data-bar="site1"]')`)
	b.Inspect("results-links")
	b.mouse("mousePressed", `#chart [data-bar="site1"]`, 0)
	b.mouse("mouseReleased", `#chart [data-bar="site1"]`, 0)
	foxes := slices.DeleteFunc(s.gallery("folder=site1/"), func(item galleryItem) bool {
		return item.Reserved || s.Truth[item.Image.FileName].Species != "fox"
	})
	shows(len(foxes))
	b.Inspect("gallery-estimate")
}
