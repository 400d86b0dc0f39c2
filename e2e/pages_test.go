package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"labeler/internal/video/videotest"
)

// pagesInOrder has each of an admin's pages, and a text that it shows once it has loaded.
var pagesInOrder = []struct{ path, loaded string }{
	{"/", "Asked of each"},
	{"/questions", "For all questions"},
	{"/files", "Distinct images"},
	{"/import", "Import"},
	{"/team", "annotator-1"},
	{"/label", "hare"},
	{"/grid", "hare"},
	{"/dashboard", "What gets mixed up"},
	{"/gallery", "hare"},
	{"/review", "Likely mistakes"},
	{"/videos", "Download every frame"},
	{"/results", "Narrow this"},
	{"/export", "Download the model"},
}

func TestEveryPageOnAPhoneAndByKeyboard(t *testing.T) {
	videotest.Need(t)
	p := newProject(t, 90)
	s := p.Serve(speciesFlag, ageFlag, "--fields=site")
	s.Admin.Call("PUT", "/settings", object{"audit_share": 0.5}, nil)
	s.Client("annotator-1").Label(40, "species", "age")
	videotest.Numbered(t, p.Path("photos/film.mp4"), 20)
	s.Admin.Post("/files/rescan", nil, nil)
	eventually(t, "the film", func() bool { return strings.Contains(string(s.Admin.Do("GET", "/videos", nil).Body), "film.mp4") })

	b := s.Browser(s.Link)
	var linked, walked []string
	for _, page := range pagesInOrder {
		name := "page" + strings.ReplaceAll(page.path, "/", "-")
		b.Do(chromedp.EmulateViewport(360, 740))
		b.Open(page.path)
		b.WaitText(page.loaded)
		b.Wait(`[...document.querySelectorAll(".spinner")].every(spinner => !spinner.checkVisibility())`)
		b.Inspect(name + "-phone")
		if wider := evaluate[int](b, `document.documentElement.scrollWidth - innerWidth`); wider > 0 {
			t.Errorf("%s is %d px wider than a phone", page.path, wider)
		}
		b.Do(chromedp.EmulateViewport(1280, 800))
		b.Inspect(name)
		if missed := b.missedByTab(); len(missed) > 0 {
			t.Errorf("on %s, Tab does not reach %q", page.path, missed)
		}
		walked = append(walked, page.path)
		linked = append(linked, evaluate[[]string](b, `[...document.querySelectorAll(".topbar :is(.brand, nav a)")].map(a => a.pathname)`)...)
	}
	slices.Sort(linked)
	slices.Sort(walked)
	if linked = slices.Compact(linked); !slices.Equal(linked, walked) {
		t.Errorf("the navigation leads to %v, and not to %v", linked, walked)
	}
}

// missedByTab presses Tab until the focus has been round the page, and lists the visible controls that it never reached.
// One of a group of radio buttons stands for all, as do the controls that take turns at tabindex 0.
func (b *browser) missedByTab() []string {
	b.t.Helper()
	controls := evaluate[int](b, `
		window.unreached = new Set([...document.querySelectorAll("a[href], button, input, select, textarea, summary")].filter(control =>
			control.checkVisibility({visibilityProperty: true}) && !control.disabled && control.tabIndex >= 0 && control.type !== "radio"));
		document.addEventListener("focusin", event => unreached.delete(event.target));
		unreached.delete(document.activeElement);
		document.querySelectorAll("a[href], button, input, select, textarea, summary, [tabindex]").length`)
	const pressesAtOnce = 10
	for presses := 0; presses < 2*controls && evaluate[bool](b, "unreached.size > 0"); presses += pressesAtOnce {
		b.Press(strings.Repeat(kb.Tab, pressesAtOnce))
	}
	return evaluate[[]string](b, fmt.Sprintf(`[...unreached].filter(control => control.isConnected).map(control => control.outerHTML.slice(0, %d))`, 80))
}
