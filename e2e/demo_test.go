package e2e

import (
	"os"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestTheDemoCanBeWatchedAndLeavesNothingBehind(t *testing.T) {
	b := newBrowser(t)
	s := &server{project: &project{t: t, Dir: t.TempDir()}, URL: "http://127.0.0.1:0"}
	temporary := t.TempDir()
	s.prefix, s.args = []string{"env", "TMPDIR=" + temporary}, []string{"demo", "--images=40", "--model", encodertest.Tiny(t, 1)}
	t.Cleanup(s.Kill)
	s.Restart()

	b.Open(s.Link)
	b.URL = s.URL
	b.WaitText("clownfish")
	b.Click("#simulated-annotator")
	b.Wait(`location.pathname === "/dashboard"`)
	b.WaitText("Stop the simulated annotator")
	eventually(t, "a simulated label", func() bool {
		return evaluate[bool](b, `fetch("/api/v1/export").then(r => r.text()).then(csv => csv.includes(",simulated annotator,"))`)
	})
	b.Click("#simulated-annotator")
	b.WaitText("Watch a simulated annotator")
	b.Inspect("demo")

	s.Stop()
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
