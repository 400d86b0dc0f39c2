package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// Preloaded waits until the next image is ready behind the one on show.
func (p *labelPage) Preloaded() {
	p.t.Helper()
	p.Wait(`document.querySelector("#labelling").dataset.ahead === "1"`)
}

func testWaitingStates(t *testing.T, open opener) {
	s := serve(t, 3)
	p := open(s, "/label")
	p.WaitText("There are no questions yet")
	p.Inspect("label-no-questions")
	s.Admin.Post("/questions", object{"name": "species", "kind": "classes", "classes": speciesNames}, nil)
	shown := p.Ready()
	p.Preloaded()

	other := s.Client("annotator-1")
	last := other.Next()
	p.Reload()
	p.Shows(shown)
	if taken := other.Next(); taken != nil {
		t.Fatalf("a reload gave away %s", taken.Image.FileName)
	}
	p.Answer("1")
	p.Answer("1")
	p.WaitText("The last images are with someone else")
	p.Inspect("label-held")
	other.Post("/leases/release", object{"leases": []string{last.Lease}}, nil)
	p.Shows(last.Image.FileName)

	p.Visit("about:blank")
	eventually(t, "the closed page's image", func() bool { return other.Next() != nil })
}

func testPreloading(t *testing.T, open opener) {
	s := serve(t, 10, speciesFlag)
	p := open(s, "/static/img/icon.svg")
	target, err := url.Parse(s.URL)
	check(t, err)
	var gate sync.RWMutex
	proxy := httputil.NewSingleHostReverseProxy(target)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			time.Sleep(300 * time.Millisecond)
		}
		gate.RLock()
		defer gate.RUnlock()
		proxy.ServeHTTP(w, r)
	}))
	defer slow.Close()
	p.URL = slow.URL
	p.Open("/label")

	// With the network at a standstill, only an image that is there already can be shown.
	for range 2 {
		p.Preloaded()
		gate.Lock()
		before := p.Answer("1")
		after := p.Text("#file-name")
		gate.Unlock()
		if after == before {
			t.Errorf("%s was still on show", before)
		}
	}
	if labels := len(p.Exported()); labels != 2 {
		t.Errorf("%d labels were stored, want 2", labels)
	}
}

func testOutage(t *testing.T, open opener) {
	var names []string
	for i := range 15 {
		names = append(names, fmt.Sprint("p", i))
	}
	s := serve(t, 8, "--landmarks=pose="+strings.Join(names, ","))
	p := open(s, "/label")
	place := func(y float64) {
		for i := range names {
			p.ClickAt(spot{100 + 50*float64(i), y})
		}
	}
	const states = `[...document.querySelectorAll(".point .state")].map(e => e.textContent).join("; ")`
	expectStored := func(fileName, shown string) {
		t.Helper()
		row := p.Exported()[fileName]
		var stored []string
		for _, name := range names {
			at := pointIn(t, row, name)
			stored = append(stored, fmt.Sprintf("%.0f, %.0f", at.x+1e-6, at.y+1e-6))
		}
		if got := strings.Join(stored, "; "); got != shown {
			t.Errorf("%s holds\n%s, but the page showed\n%s", fileName, got, shown)
		}
	}

	first := p.Ready()
	place(300)
	placed := evaluate[string](p.browser, states)
	p.Reload()
	p.Shows(first)
	p.Preloaded()
	s.Kill()
	p.Press(kb.Enter)
	p.WaitText("Not saved: 1 label, kept in this browser")
	p.Inspect("label-not-saved")

	// The tab is closed with one label unsent and another unfinished.
	second := p.Ready()
	place(400)
	unfinished := evaluate[string](p.browser, states)
	evaluate[bool](p.browser, `sessionStorage.clear(), true`)
	p.Visit("about:blank")
	s.Restart()
	p.Open("/label")
	p.Shows(second)
	expectStored(first, placed)

	check(t, p.tab.clearCookies())
	p.Press(kb.Enter)
	p.WaitText("Open your sign-in link again")
	evaluate[bool](p.browser, fmt.Sprintf("fetch(%q).then(reply => reply.ok)", s.Link))
	expectStored(second, unfinished)
	if labels := s.Admin.Status().Labels; labels != 2 {
		t.Errorf("%d labels were stored, want 2", labels)
	}
}
