package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// PressOn presses the key at a place on the keyboard, to which the person's layout gives another meaning than the US one.
func (p *labelPage) PressOn(code, key string, modifiers int64, keyCode int64) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyDown, Code: code, Key: key, Modifiers: modifiers, WindowsVirtualKeyCode: keyCode,
	}
	if len([]rune(key)) == 1 && modifiers == 0 {
		event.Text = key
	}
	_, err := chromedp.Call(p.Chromium(), input.DispatchKeyEvent, event)
	check(p.t, err)
}

func testClickBesideAnotherPoint(t *testing.T, open opener) {
	p := open(serve(t, 5, poseFlag), "/label")
	p.Ready()
	tailMark := func() spot { return p.Middle(".mark:last-of-type .dot") }
	nose, away := spot{400, 300}, spot{500, 400}
	p.ClickAt(nose)
	p.ClickAt(away)
	for how, choose := range map[string]func(){
		"its key": func() { p.Press("2") },
		"its row": func() { p.Click(".point:last-child .name") },
		"its dot": func() { p.Press("1" + kb.ArrowUp + kb.ArrowDown); p.ClickAt(away) },
	} {
		choose()
		p.ClickAt(nose.plus(3, 0))
		expectNear(t, "the tail, chosen by "+how+",", tailMark(), nose.plus(3, 0), 1)
		// A second click refines it, and still selects nothing else.
		p.ClickAt(nose.plus(0, 8))
		expectNear(t, "the refined tail", tailMark(), nose.plus(0, 8), 1)
		p.ClickAt(away)
		expectNear(t, "the nose", p.Mark(), nose, 1)
	}
}

func testTypedNumbers(t *testing.T, open opener) {
	p := open(serve(t, 10, "--slider=mass=0:60:0.5").withoutAudits(), "/label")
	for _, zoom := range []string{"", "+++"} {
		p.Answer(kb.Escape + zoom + "-5" + kb.Enter)
		p.Expect("#problem", "mass: Give a number from 0 to 60.")
	}
	p.Fill(".amount", "12.3"+kb.Enter)
	p.Expect("#problem", "mass: The step is 0.5: give 12 or 12.5.")
	p.ExpectColumn("mass", map[string]string{})

	edited := p.Ready()
	p.Fill(".amount", "2"+kb.Home+"1"+kb.End+".5"+kb.Enter)
	p.ExpectColumn("mass", map[string]string{edited: "12.5"})
}

func testNamesWithDigits(t *testing.T, open opener) {
	p := open(serve(t, 10, "--classes=drink=cola,tea,milk,2,beer,wine,water,7up"), "/label")
	want := map[string]string{}
	for keys, class := range map[string]string{"7up\r": "7up", "7\r": "water", "8": "7up", "2": "2", "3": "milk"} {
		want[p.Answer(keys)] = class
	}
	p.ExpectColumn("drink", want)
}

func testKeyboardLayouts(t *testing.T, open opener) {
	const alt, ctrl, composing = 1, 2, 229
	p := open(serve(t, 10, speciesFlag).withoutAudits(), "/label")
	first := p.Ready()
	p.PressOn("Digit1", "1", alt, '1')
	p.PressOn("Digit1", "&", alt, '1')
	p.Press("fox")
	p.PressOn("Enter", "Enter", 0, composing)
	p.Expect(".search", "fox")
	p.ExpectColumn("species", map[string]string{})
	p.Press(kb.Escape)

	p.PressOn("Digit2", "é", 0, '2')
	p.ExpectColumn("species", map[string]string{first: "fox"})
	p.Ready()
	p.PressOn("KeyZ", "я", ctrl, 'Z')
	p.Shows(first)
	p.ExpectColumn("species", map[string]string{})

	p = open(serve(t, 10, "--slider=mass=0:60:0.5").withoutAudits(), "/label")
	azerty := p.Ready()
	p.PressOn("Digit1", "&", 0, '1')
	p.PressOn("Digit6", "-", 0, '6')
	p.Press(kb.Enter)
	p.ExpectColumn("mass", map[string]string{azerty: "16"})
}

func testSixDashboards(t *testing.T, open opener) {
	s := serve(t, 10, speciesFlag)
	p := open(s, "/label")
	for range 6 {
		other := p.NewTab()
		other.Open("/dashboard")
		other.Wait(`document.querySelector("#question").checkVisibility()`)
	}
	evaluate[bool](p.browser, fmt.Sprintf(`fetch(%q, {signal: AbortSignal.timeout(20000)}).then(reply => reply.ok)`, s.URL+"/api/v1/status"))
}
