package e2e

import (
	"encoding/base64"
	"os"
	"regexp"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestTheDemoCanBeWatchedAndLeavesNothingBehind(t *testing.T) {
	b := newBrowser(t)
	s := &server{project: &project{t: t, Dir: t.TempDir()}, URL: "http://127.0.0.1:0"}
	temporary := t.TempDir()
	encoder := encodertest.Tiny(t, 1)
	s.prefix = []string{"env", "TMPDIR=" + temporary}
	s.args = []string{"demo", "--images=60", "--no-words", "--model", encoder}
	t.Cleanup(s.Kill)
	s.Restart()

	b.Open(s.Link)
	b.URL = s.URL
	b.WaitText("Label the first images")
	b.Inspect("demo-first-page")
	command := evaluate[string](b, `document.querySelector(".tour pre").innerText`)
	b.Click("#simulated-annotator")
	b.Wait(`location.pathname === "/dashboard"`)
	b.WaitText("Stop the simulated annotator")
	eventually(t, "some simulated labels", func() bool {
		return evaluate[bool](b, `fetch("/api/v1/export").then(r => r.text()).then(csv => csv.split(",simulated annotator,").length > 8)`)
	})
	b.Click("#simulated-annotator")
	b.WaitText("Watch a simulated annotator")
	b.Inspect("demo")

	b.Open("/")
	b.Click(".tour [href^='/results']")
	b.WaitText("lagoon")
	model := evaluate[string](b, `fetch("/api/v1/model").then(r => r.bytes()).then(bytes => bytes.toBase64())`)
	file, err := base64.StdEncoding.DecodeString(model)
	check(t, err)
	s.Write("demo.model", file)
	if rows := s.Run(append(words(command)[1:], "--model", encoder)...); strings.Count(rows, ".jpg") != 12 {
		t.Errorf("%s gave\n%s", command, rows)
	}

	s.Stop()
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

var shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// words splits a command as a shell would, given that quotes go round whole words.
func words(command string) (split []string) {
	for _, word := range shellWord.FindAllString(command, -1) {
		split = append(split, strings.Trim(word, `"'`))
	}
	return split
}
