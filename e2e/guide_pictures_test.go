package e2e

import (
	"flag"
	"os"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var guidePictures = flag.Bool("guide-pictures", false, "take the guides' screenshots again, into docs/images")

// picture takes one of a guide's screenshots, if asked to.
func (s *server) picture(name, path string, prepare func(*browser)) {
	s.t.Helper()
	if !*guidePictures {
		return
	}
	b := s.Browser(s.Link)
	b.Resize(1100, 720)
	b.Open(path)
	prepare(b)
	// Curves and tracks have no last state to wait for.
	time.Sleep(8 * time.Second)
	shot, err := chromedp.Call(b.Chromium(), page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(75))})
	check(s.t, err)
	check(s.t, os.WriteFile("../docs/images/"+name+".jpg", shot.Data, 0o644))
	b.Visit("about:blank")
}

func showing(text string) func(*browser) {
	return func(b *browser) { b.WaitText(text) }
}

func (b *browser) skipToASuggestion() {
	eventually(b.t, "a suggestion", func() bool {
		time.Sleep(3 * time.Second)
		suggested := evaluate[bool](b, `document.body.innerText.includes("suggested")`)
		if !suggested {
			b.Press(" ")
		}
		return suggested
	})
}

func (b *browser) chooseAScreen() {
	b.WaitText("Screens of")
	evaluate[bool](b, `(select => (select.selectedIndex = 1, select.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("#screen-choice"))`)
}
