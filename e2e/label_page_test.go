package e2e

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromiumOnly are the cases that backdate an event or change the keyboard's layout, which WebDriver cannot.
var chromiumOnly = []string{"no image is answered unseen", "keyboard layouts", "touch"}

// TestLabellingPage runs every case in one browser, each on a server of its own.
func TestLabellingPage(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		run  func(*testing.T, opener)
	}{
		{"the whole loop", testWholeLoop},
		{"no image is answered unseen", testNoImageUnseen},
		{"sliders", testSliders},
		{"many classes", testManyClasses},
		{"a crowded panel", testCrowdedPanel},
		{"a phone's panel", testPhonePanel},
		{"rename and merge", testRenameAndMerge},
		{"undo and corrections", testUndoAndCorrections},
		{"audits and suggestions", testSuggestions},
		{"waiting", testWaitingStates},
		{"latency", testPreloading},
		{"landmark precision", testLandmarkPrecision},
		{"landmark keys", testLandmarkKeys},
		{"a click places the chosen landmark", testClickBesideAnotherPoint},
		{"typed numbers", testTypedNumbers},
		{"names that start with a digit", testNamesWithDigits},
		{"keyboard layouts", testKeyboardLayouts},
		{"six dashboards", testSixDashboards},
		{"tags", testTags},
		{"tags that are added later", testALaterTag},
		{"a grid of tags", testTagGrid},
		{"outage", testOutage},
		{"touch", testTouch},
		{"grid", testGrid},
		{"frames without a time", testUntimedFrames},
		{"events", testEvents},
		{"an event with landmarks", testEventWithLandmarks},
		{"look here", testLookHere},
	} {
		if firefox != nil && slices.Contains(chromiumOnly, c.name) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c.run(t, func(s *server, path string) *labelPage { return openLabelPage(t, shared, s, path) })
		})
	}
}

// opener signs in to a server as its admin, and opens /label or /grid.
type opener func(s *server, path string) *labelPage

// labelPage drives the labelling page as a person would.
type labelPage struct {
	*browser
	s *server
}

func openLabelPage(t testing.TB, shared *browser, s *server, path string) *labelPage {
	t.Helper()
	p := &labelPage{&browser{t: t, tab: shared.tab, URL: s.URL}, s}
	// Any page of the server will do to get the cookie, as long as it leases nothing.
	p.Resize(1280, 800)
	p.Open("/static/img/icon.svg")
	evaluate[bool](p.browser, fmt.Sprintf("fetch(%q).then(reply => reply.ok)", s.Link))
	p.Open(path)
	t.Cleanup(func() { p.Visit("about:blank") })
	return p
}

// Ready waits until the page takes an answer, and returns the name of the file on show.
func (p *labelPage) Ready() string {
	p.t.Helper()
	p.Wait(`document.querySelector("#labelling").dataset.ready`)
	return p.Text("#file-name")
}

// Shows waits until the page takes an answer for a file.
func (p *labelPage) Shows(fileName string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelector("#file-name").textContent === %q`, fileName))
	p.Ready()
}

// Answer presses keys for the image on show, and returns its name.
func (p *labelPage) Answer(keys string) string {
	p.t.Helper()
	fileName := p.Ready()
	p.Press(keys)
	return fileName
}

func (p *labelPage) Text(selector string) string {
	p.t.Helper()
	return evaluate[string](p.browser, fmt.Sprintf(`(e => e.value ?? e.textContent)(document.querySelector(%q))`, selector))
}

func (p *labelPage) Expect(selector, want string) {
	p.t.Helper()
	if got := p.Text(selector); got != want {
		p.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (p *labelPage) Undo() { p.Press("z", kb.ModifierCtrl) }
func (p *labelPage) Redo() { p.Press("y", kb.ModifierCtrl) }

// PressAt presses a key that the page will take to have been pressed at a given time.
func (p *labelPage) PressAt(key string, at time.Time, held bool) {
	p.t.Helper()
	_, err := chromedp.Call(p.Chromium(), input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeRawKeyDown, Key: key, AutoRepeat: &held, Timestamp: eventTime(at),
	})
	check(p.t, err)
}

func eventTime(at time.Time) input.TimeSinceEpoch {
	return input.TimeSinceEpoch(float64(at.UnixMicro()) / 1e6)
}

// Exported waits until the page has nothing left to send, and returns the CSV's rows by file name.
func (p *labelPage) Exported() map[string]map[string]string {
	p.t.Helper()
	p.Wait(`document.querySelector("#saving").textContent === "Saved"`)
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(p.s.Run("export"), "\ufeff"))).ReadAll()
	check(p.t, err)
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows[row["file_name"]] = row
	}
	return rows
}

// ExpectColumn requires the CSV to have exactly these rows, with these values in a column.
func (p *labelPage) ExpectColumn(column string, want map[string]string) {
	p.t.Helper()
	got := map[string]string{}
	for fileName, row := range p.Exported() {
		got[fileName] = row[column]
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Errorf("column %s holds\n%v, want\n%v", column, got, want)
	}
}

func speciesKey(species string) string { return fmt.Sprint(slices.Index(speciesNames, species) + 1) }

func (s *server) withoutAudits() *server {
	s.Admin.Call("PUT", "/settings", object{"audit_share": 0}, nil)
	return s
}
