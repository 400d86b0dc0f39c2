package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a tab with cookies of its own, in Chromium or, under TestInFirefox, in Firefox.
// A script error or a breach of the content security policy fails the test.
type browser struct {
	t   testing.TB
	tab tab
	// URL is what Open puts before a path.
	URL string
}

// tab is what each browser does in its own way.
type tab interface {
	navigate(url string) error
	reload() error
	evaluate(expression string) (json.RawMessage, error)
	resize(width, height int64, scale float64) error
	press(keys string, held []kb.Modifier) error
	// stroke presses the mouse's button at the first spot, and releases it at the last.
	stroke(path []spot) error
	wheel(at spot, down int) error
	upload(selector, path string) error
	clearCookies() error
	inEachScheme(look func(scheme string)) error
	screenshot() ([]byte, error)
	another() (other tab, closeOther func(), err error)
}

// Browser opens a sign-in link, such as s.Link or s.Invite("annotator-1").
func (s *server) Browser(link string, options ...chromedp.ExecAllocatorOption) *browser {
	s.t.Helper()
	b := newBrowser(s.t, options...)
	b.URL = s.URL
	b.Visit(link)
	return b
}

func newBrowser(t testing.TB, options ...chromedp.ExecAllocatorOption) *browser {
	t.Helper()
	b := &browser{t: t}
	if firefox != nil {
		b.tab = newFirefoxTab(t)
	} else {
		b.tab = startChromium(t, options...)
	}
	b.Resize(1280, 800)
	return b
}

// NewTab opens another tab with the same cookies, until the test ends.
func (b *browser) NewTab() *browser {
	b.t.Helper()
	tab, closeTab, err := b.tab.another()
	check(b.t, err)
	b.t.Cleanup(closeTab)
	other := &browser{t: b.t, tab: tab, URL: b.URL}
	other.Resize(1280, 800)
	return other
}

// evaluate returns the value of a JavaScript expression, awaited if it is a promise.
func evaluate[T any](b *browser, expression string) (value T) {
	b.t.Helper()
	encoded, err := b.tab.evaluate(expression)
	check(b.t, err)
	check(b.t, json.Unmarshal(encoded, &value))
	return value
}

func (b *browser) Visit(url string) {
	b.t.Helper()
	check(b.t, b.tab.navigate(url))
}

func (b *browser) Open(path string) {
	b.t.Helper()
	b.Visit(b.URL + path)
}

func (b *browser) Reload() {
	b.t.Helper()
	check(b.t, b.tab.reload())
}

func (b *browser) Resize(width, height int64) {
	b.t.Helper()
	check(b.t, b.tab.resize(width, height, 1))
	b.Wait(fmt.Sprintf("innerWidth === %d && innerHeight === %d", width, height))
}

// Wait waits until a JavaScript expression is truthy, across navigations too.
func (b *browser) Wait(expression string) {
	b.t.Helper()
	b.eventually(expression, func() bool {
		holds, err := b.tab.evaluate("Boolean(" + expression + ")")
		return err == nil && string(holds) == "true"
	})
}

// eventually says what the page shows if the wait is in vain.
func (b *browser) eventually(what string, condition func() bool) {
	b.t.Helper()
	if !holdsInTime(condition) {
		shown, _ := b.tab.evaluate(`location.href + "\n" + document.body.innerText`)
		b.t.Fatalf("gave up waiting for: %s\nthe page shows %.3000s", what, shown)
	}
}

// WaitText waits until the page shows some text.
func (b *browser) WaitText(text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// Click clicks an element once it is on show and enabled. A page that is still filling in may move it from
// under the pointer, so a click that would land elsewhere is held back from the page, and aimed again.
func (b *browser) Click(selector string) {
	b.t.Helper()
	b.eventually("a click on "+selector, func() bool {
		var at [2]float64
		if aimed, err := b.tab.evaluate(fmt.Sprintf("(%s)(%q)", aimClick, selector)); err != nil || json.Unmarshal(aimed, &at) != nil {
			return false
		}
		b.ClickAt(spot{at[0], at[1]})
		// A click that leads to another page leaves nothing to ask.
		missed, _ := b.tab.evaluate("window.clickMissed?.() ?? false")
		return string(missed) != "true"
	})
}

// aimClick returns the middle of an element, or throws. Until clickMissed has been asked, only that element gets the pointer.
const aimClick = `selector => {
	const element = document.querySelector(selector);
	if (!element.checkVisibility() || element.matches(":disabled")) throw new Error("not yet");
	element.scrollIntoView({block: "nearest", inline: "nearest"});
	const {left, top, width, height} = element.getClientRects()[0];

	const guarding = new AbortController(), lifted = Promise.withResolvers();
	const parts = [element, ...element.labels ?? []];
	let strayed = false, landed = false;
	const guard = event => {
		if (event.type === "pointerup") setTimeout(lifted.resolve);
		strayed ||= !landed && !parts.some(part => event.composedPath().includes(part));
		landed ||= !strayed && event.type === "click";
		if (!strayed) return;
		event.preventDefault();
		event.stopImmediatePropagation();
	};
	for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
		addEventListener(type, guard, {capture: true, signal: guarding.signal});
	}
	window.clickMissed = async () => {
		await lifted.promise;
		guarding.abort();
		return !landed;
	};
	return [left + width / 2, top + height / 2];
}`

func (b *browser) ClickAt(at spot) {
	b.t.Helper()
	check(b.t, b.tab.stroke([]spot{at}))
}

func (b *browser) Drag(from, to spot) {
	b.t.Helper()
	check(b.t, b.tab.stroke([]spot{from, {(from.x + to.x) / 2, (from.y + to.y) / 2}, to}))
}

// Upload chooses a file in a file field.
func (b *browser) Upload(selector, path string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	check(b.t, b.tab.upload(selector, path))
}

// Fill types over what a field holds.
func (b *browser) Fill(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("(field => (field.focus(), field.select(), document.activeElement === field))(document.querySelector(%q))", selector))
	b.Press(text)
}

// Press sends keys to whatever has the focus. Package kb names the special ones.
func (b *browser) Press(keys string, held ...kb.Modifier) {
	b.t.Helper()
	check(b.t, b.tab.press(keys, held))
}

// Inspect runs axe-core on the page as it stands, in dark and in light, and fails on whatever it finds.
// If SCREENSHOTS names a directory, it saves NAME-dark.png and NAME-light.png there, or NAME-firefox.png.
func (b *browser) Inspect(name string) {
	b.t.Helper()
	axe, err := os.ReadFile("testdata/axe-core/axe.min.js")
	check(b.t, err)
	evaluate[bool](b, "(() => {"+string(axe)+"\nreturn true})()")
	// Text that is fading in has too little contrast.
	b.Wait(`document.getAnimations().every(fade => fade.playState !== "running" || fade.effect.getTiming().iterations === Infinity)`)
	check(b.t, b.tab.inEachScheme(func(scheme string) {
		b.t.Helper()
		for _, fault := range evaluate[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
			.flatMap(v => v.nodes.map(node => v.id + " at " + node.target + ": " + node.failureSummary)))`) {
			b.t.Errorf("%s, %s: %s", name, scheme, fault)
		}
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			picture, err := b.tab.screenshot()
			check(b.t, err)
			check(b.t, os.MkdirAll(dir, 0o755))
			check(b.t, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), picture, 0o644))
		}
	}))
}
