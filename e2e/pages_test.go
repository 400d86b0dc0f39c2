package e2e

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"labeler/internal/video/videotest"
)

// walkedPage is one of an admin's pages, and a text that it shows once it has loaded.
type walkedPage struct{ path, loaded string }

var pagesInOrder = []walkedPage{
	{"/", "Asked of each"},
	{"/questions", "For all questions"},
	{"/files", "Distinct images"},
	{"/import", "Import"},
	{"/team", "annotator-1"},
	{"/label", "hare"},
	{"/grid", "hare"},
	{"/dashboard", "What gets mixed up"},
	{"/gallery", "% sure"},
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

	shared := s.Browser(s.Link)
	for _, page := range pagesInOrder {
		name := "page-" + cmp.Or(page.path[1:], "first")
		t.Run(name, func(t *testing.T) {
			b := &browser{t: t, tab: shared.tab, URL: s.URL}
			b.Resize(360, 740)
			b.Open(page.path)
			b.WaitText(page.loaded)
			// The labelling page lists the classes before it has an image, and moves the focus when one comes.
			b.Wait(`!document.querySelector("#labelling") || document.querySelector("#labelling").dataset.ready`)
			b.Inspect(name + "-phone")
			if wider := evaluate[int](b, `document.documentElement.scrollWidth - innerWidth`); wider > 0 {
				t.Errorf("it is %d px wider than a phone", wider)
			}
			b.Resize(1280, 800)
			b.Inspect(name)
			if missed := b.missedByTab(); len(missed) > 0 {
				t.Errorf("Tab does not reach %q", missed)
			}
			links := evaluate[[]string](b, `[...document.querySelectorAll(".topbar :is(.brand, nav a)")].map(a => a.pathname)`)
			if !slices.Contains(links, page.path) {
				t.Errorf("its navigation has only %v", links)
			}
			for _, link := range links {
				if !slices.ContainsFunc(pagesInOrder, func(listed walkedPage) bool { return listed.path == link }) {
					t.Errorf("%s is in the navigation, and is not tested", link)
				}
			}
		})
	}
}

// missedByTab presses Tab until the focus has been round the page, and lists the visible controls that it never reached.
// One of a group of radio buttons stands for all, as do the controls that take turns at tabindex 0.
func (b *browser) missedByTab() []string {
	b.t.Helper()
	evaluate[bool](b, `
		window.unreached = new Set([...document.querySelectorAll("a[href], button, input, select, textarea, summary")].filter(control =>
			control.checkVisibility({visibilityProperty: true}) && !control.matches(":disabled") && control.tabIndex >= 0 && control.type !== "radio"));
		document.addEventListener("focusin", event => unreached.delete(event.target));
		unreached.delete(document.activeElement)`)
	// More may come meanwhile, as in a list that grows when it is scrolled.
	controls := func() int {
		return evaluate[int](b, `document.querySelectorAll("a[href], button, input, select, textarea, summary, [tabindex]").length`)
	}
	const pressesAtOnce = 10
	for presses := 0; presses < 2*controls() && evaluate[bool](b, "unreached.size > 0"); presses += pressesAtOnce {
		b.Press(strings.Repeat(kb.Tab, pressesAtOnce))
	}
	return evaluate[[]string](b, `[...unreached].filter(control => control.checkVisibility()).map(control => control.outerHTML.slice(0, 80))`)
}
