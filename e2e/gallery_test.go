package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

type galleryItem struct {
	Image struct {
		ID       int
		FileName string `json:"file_name"`
	}
	Label *struct {
		Answers object
		Purpose string
	}
	Prediction *struct {
		Answers   object
		Certainty map[string]struct{ Confidence float64 }
	}
	Reserved bool
	History  []struct {
		Annotator      string
		Ruling, Counts bool
	}
}

type itemPage struct {
	Items       []galleryItem
	Next, Total int
	Pending     bool
	Agreement   struct {
		Images int
		Alpha  float64
	}
}

// gallery returns every image that passes a filter.
func (s *server) gallery(query string) (items []galleryItem) {
	s.t.Helper()
	for from := 0; ; {
		var page itemPage
		s.Admin.Get(fmt.Sprintf("/gallery?from=%d&%s", from, query), &page)
		if items, from = append(items, page.Items...), page.Next; from == page.Total {
			return items
		}
	}
}

// settledPage asks until a list is up to date and meets a condition.
func (s *server) settledPage(path string, holds func(itemPage) bool) (page itemPage) {
	s.t.Helper()
	eventually(s.t, path, func() bool {
		page = itemPage{}
		s.Admin.Get(path, &page)
		return !page.Pending && holds(page)
	})
	return page
}

// mislabel has the next image that is no audit labelled as the wrong species, and returns its id.
func (s *server) mislabel(c *client) int {
	for {
		next := c.Next()
		answers := s.Answers(next.Image.FileName, "species")
		if len(next.Suggestion) > 0 {
			answers["species"] = speciesNames[(slices.Index(speciesNames, s.Truth[next.Image.FileName].Species)+1)%len(speciesNames)]
		}
		c.Post("/labels", object{"lease": next.Lease, "answers": answers, "next": false}, nil)
		if len(next.Suggestion) > 0 {
			return next.Image.ID
		}
	}
}

func TestGalleryKeepsWaitingAuditsBlind(t *testing.T) {
	s := serve(t, 150, speciesFlag)
	s.Admin.Label(60, "species")
	s.caughtUp()
	all := s.gallery("")
	reserved := slices.DeleteFunc(slices.Clone(all), func(item galleryItem) bool { return !item.Reserved })
	if len(all) != 150 || len(reserved) == 0 {
		t.Fatalf("%d images, %d reserved", len(all), len(reserved))
	}
	labelled := s.gallery("label=present")[0]
	alike := s.settledPage(fmt.Sprintf("/gallery/%d/similar", labelled.Image.ID), func(itemPage) bool { return true })
	for _, item := range slices.Concat(s.gallery("prediction=1"), s.gallery("min_confidence=0"), alike.Items) {
		if item.Reserved {
			t.Errorf("%s gives away the answer for image %d", item.Image.FileName, item.Image.ID)
		}
	}
	if slices.ContainsFunc(reserved, func(item galleryItem) bool { return item.Prediction != nil }) {
		t.Error("a waiting audit shows a prediction")
	}
	if reply := s.Admin.Do("GET", fmt.Sprintf("/gallery/%d/similar", reserved[0].Image.ID), nil); reply.Status != http.StatusConflict {
		t.Errorf("the look-alikes of a waiting audit: %d %s", reply.Status, reply.Body)
	}
}

func TestGalleryFilters(t *testing.T) {
	s := serve(t, 150, speciesFlag, ageFlag)
	s.Client("annotator-1").Label(20, "species", "age")
	s.Admin.Label(40, "species", "age")
	s.caughtUp()
	for query, want := range map[string]int{"label=present": 60, "label=absent&shuffle=7": 90, "annotator=2": 20, "folder=site1/": 75, "label=unnameable": 0} {
		if got := len(s.gallery(query)); got != want {
			t.Errorf("%s: %d images, want %d", query, got, want)
		}
	}
	for query, holds := range map[string]func(truth) bool{
		"label=2":      func(is truth) bool { return is.Species == "fox" },
		"prediction=3": func(is truth) bool { return is.Species == "hare" },
		"question=2&label=present&min_value=0&max_value=20": func(is truth) bool { return is.Age <= 20 },
	} {
		items := s.gallery(query)
		if len(items) == 0 || slices.ContainsFunc(items, func(item galleryItem) bool { return !holds(s.Truth[item.Image.FileName]) }) {
			t.Errorf("%s: %+v", query, items)
		}
	}
	for _, query := range []string{"label=fox", "prediction=9", "min_value=NaN", "question=5", "from=-1"} {
		field, _, _ := strings.Cut(query, "=")
		if reply := s.Admin.Do("GET", "/gallery?"+query, nil); reply.Status/100 != 4 || !strings.Contains(string(reply.Body), field) {
			t.Errorf("%s: %d %s", query, reply.Status, reply.Body)
		}
	}
}

func TestFindMoreFeedsTheQueue(t *testing.T) {
	s := serve(t, 200, speciesFlag)
	s.Admin.Label(60, "species")
	s.caughtUp()
	s.Admin.Call("PUT", "/settings", object{"audit_share": 0}, nil)
	eventually(t, "the search", func() bool {
		reply := s.Admin.Do("POST", "/progress/questions/1/classes/3/find-more", nil)
		return strings.Contains(string(reply.Body), `"queued":20`)
	})
	for _, name := range s.Admin.Label(10, "species") {
		if s.Truth[name].Species != "hare" {
			t.Errorf("%s is no hare", name)
		}
	}
}

func TestReviewFindsAMistakeAndARulingClearsIt(t *testing.T) {
	s := serve(t, 150, speciesFlag)
	annotator := s.Client("annotator-1")
	annotator.Label(50, "species")
	wrong := s.mislabel(annotator)
	s.settledPage("/review/questions/1/mistakes", func(page itemPage) bool { return len(page.Items) > 0 && page.Items[0].Image.ID == wrong })

	b := s.Browser(s.Link)
	b.Open("/review")
	b.WaitText("as labelled by annotator-1")
	b.Inspect("review")
	b.Click("#mistakes .choices button:nth-child(2)")
	b.WaitText("Ruled")
	s.settledPage("/review/questions/1/mistakes", func(page itemPage) bool { return page.Total == 0 })
	var item galleryItem
	s.Admin.Get(fmt.Sprint("/gallery/", wrong), &item)
	if item.Label.Answers["species"] != s.Truth[item.Image.FileName].Species || len(item.History) != 2 || !item.History[0].Ruling {
		t.Errorf("got %+v", item)
	}
	b.Click("#mistakes .choices button")
	b.WaitText("as labelled by annotator-1")
	s.settledPage("/review/questions/1/mistakes", func(page itemPage) bool { return page.Total > 0 })
}

func TestConflictsAreCountedAndSettled(t *testing.T) {
	s := serve(t, 12, speciesFlag)
	s.Admin.Call("PUT", "/settings", object{"second_opinion_share": 1}, nil)
	s.Client("annotator-1").Label(12, "species")
	second := s.Client("annotator-2")
	second.Label(11, "species")
	last := second.Next()
	second.Post("/labels", object{"lease": last.Lease, "unnameable": true}, nil)

	before := s.settledPage("/review/questions/1/conflicts", func(page itemPage) bool { return page.Agreement.Images == 12 })
	// One pair in 12 differs; 24 answers fall 8, 8, 7 and 1 into the classes.
	if alpha := 1 - 2/((24.0*24-178)/23); before.Total != 1 || before.Items[0].Image.ID != last.Image.ID || before.Agreement.Alpha != alpha {
		t.Fatalf("got %+v, want alpha %v", before, alpha)
	}
	ruling := object{"image": last.Image.ID, "answers": s.Answers(last.Image.FileName, "species")}
	s.Admin.Post("/actions", object{"kind": "settle", "labels": []object{ruling}}, nil)
	after := s.settledPage("/review/questions/1/conflicts", func(page itemPage) bool { return page.Total == 0 })
	if after.Agreement != before.Agreement {
		t.Errorf("a ruling moved the agreement to %+v", after.Agreement)
	}
}

func TestGalleryInTheBrowser(t *testing.T) {
	s := serve(t, 90, "--classes=species=deer,fox,hare,<b>x</b>", ageFlag)
	s.Client("annotator-1").Label(30, "species", "age")
	b := s.Browser(s.Link)
	b.Open("/gallery?label=present")
	b.WaitText("30 images")
	b.Inspect("gallery")
	b.Click(".tile")
	b.WaitText("annotator-1, just now")
	b.Inspect("gallery-viewer")
	evaluate[string](b, `document.querySelector(".viewer select").value = "<b>x</b>"`)
	b.Click(".viewer .primary")
	b.Wait(`document.querySelector(".tile").innerText.includes("<b>x</b>")`)
	b.Click(".tile")
	b.Click(".viewer a.button")
	b.WaitText("look most alike")
	b.Wait(`document.querySelectorAll(".tile").length > 10`)
}

func TestGalleryPlacesPointsOnUnlabelledImages(t *testing.T) {
	s := serve(t, 30, poseFlag)
	s.Admin.Label(6, "pose")
	b := s.Browser(s.Link)
	b.Open("/gallery?label=absent")
	b.Click(".tile:has(svg.predicted)")
	b.Wait(`document.querySelector(".viewer svg.predicted line")`)
	b.Click(".viewer a[href^='/label']")
	b.WaitText("out of turn")
	b.Wait(`document.querySelector(".mark") && document.querySelector("#labelling").dataset.ready`)
	b.Press("\r")
	eventually(t, "the predicted points to be saved", func() bool { return s.Admin.Status().Labels == 7 })

	reserved := slices.DeleteFunc(s.gallery(""), func(item galleryItem) bool { return !item.Reserved })
	var item galleryItem
	s.Admin.Get(fmt.Sprintf("/gallery/%d?points=true", reserved[0].Image.ID), &item)
	if item.Prediction != nil {
		t.Errorf("a waiting audit shows %v", item.Prediction.Answers)
	}
}
