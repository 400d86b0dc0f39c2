package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// holds fails unless the reply to a GET has each of the pieces.
func (c *client) holds(path string, pieces ...string) {
	c.t.Helper()
	body := string(c.Do("GET", path, nil).Body)
	for _, piece := range pieces {
		if !strings.Contains(body, piece) {
			c.t.Errorf("%s lacks %s: %s", path, piece, body)
		}
	}
}

func TestEachJobPicksItsDefaults(t *testing.T) {
	b := newBrowser(t)
	start := func(job string) *client {
		s := serve(t, 12)
		b.URL = ""
		b.Open(s.Link)
		b.Click("[value=" + job + "]")
		return s.Admin
	}
	finish := func(wordsOffered bool) {
		t.Helper()
		b.Click("#new-question .primary")
		b.Wait(`document.activeElement.id === "start" && !document.querySelector("#words").hidden`)
		if evaluate[bool](b, `document.querySelector("#words").checkVisibility()`) != wordsOffered {
			t.Errorf("words on offer: want %v", wordsOffered)
		}
	}

	api := start("camera-traps")
	b.Fill("[name=classes]", "deer, fox")
	b.Click("[name=count]")
	b.WaitText("has the site “site")
	b.Inspect("setup-camera-traps")
	finish(true)
	b.Inspect("setup-ready")
	api.holds("/questions", `{"id":3,"name":"empty"}`, `"name":"count"`, `"only_if":{"question":1,"classes":[3],"not":true}`)
	api.holds("/fields", `"name":"site"`, `"value":"site1"`)

	api = start("body-points")
	b.Fill("[name=points]", "nose, tail")
	finish(false)
	api.holds("/questions", `"points":["nose","tail"]`)

	api = start("score")
	b.Fill("[name=name]", "damage")
	b.Click("[name=team]")
	b.WaitText("has the group “site")
	b.Inspect("setup-score")
	finish(true)
	api.holds("/questions", `"kind":"slider"`, `"no_suggestions":true`)
	api.holds("/settings", `"second_opinion_share":0.2`)

	api = start("sorting")
	b.Fill("[name=classes]", "ripe, bruised")
	b.Click("[name=several]")
	finish(true)
	api.holds("/questions", `"kind":"tags"`, `"name":"bruised"`)
}

func TestFromTheLinkToAFirstLabelByKeyboard(t *testing.T) {
	s := serve(t, 12)
	b := s.Browser(s.Link)
	b.WaitText("What is the job?")
	b.Press(kb.Tab + kb.Enter + kb.Tab + " ")
	b.WaitText("has the site")
	b.Press(kb.Tab + "deer, fox, Blank" + kb.Tab + kb.Tab + kb.Enter)
	b.Wait(`document.activeElement.id === "start"`)
	b.WaitText("3 classes")

	b.Open("/")
	b.WaitText("Label the first images")
	b.Press(kb.Enter)
	b.WaitText("Blank")
	eventually(t, "a label", func() bool {
		b.Press("1" + kb.Enter)
		return s.Admin.Status().Labels > 0
	})
	b.Open("/")
	b.WaitText("Keep labelling")
}
