package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// browser is a Chromium tab with cookies of its own. A script error or a breach
// of the content security policy fails the test.
type browser struct {
	t   testing.TB
	ctx context.Context
	// URL is what Open puts before a path.
	URL string
}

// Browser opens a sign-in link, such as s.Link or s.Invite("annotator-1").
func (s *server) Browser(link string, options ...chromedp.ExecAllocatorOption) *browser {
	s.t.Helper()
	b := newBrowser(s.t, options...)
	b.URL = s.URL
	b.Do(chromedp.Navigate(link))
	return b
}

func findChromium() (path string, err error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err = exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("it is not on the PATH")
}

func newBrowser(t testing.TB, options ...chromedp.ExecAllocatorOption) *browser {
	t.Helper()
	path, err := findChromium()
	need(t, "Chromium", err)
	options = append(options, chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.StartTimeout(patience))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], options...)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	messages, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" && message.Type == chromedp.ConsoleError {
				t.Errorf("%s:%d: %s", message.URL, message.Line+1, message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-watched
	})
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
	return &browser{t: t, ctx: ctx}
}

// result runs a chromedp action that returns something.
func result[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	check(b.t, err)
	return value
}

// evaluate returns the value of a JavaScript expression, awaited if it is a promise.
func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	return result(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func (b *browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	result(b, chromedp.Steps(steps...))
}

func (b *browser) Open(path string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(b.URL + path))
}

// Wait waits until a JavaScript expression is truthy, across navigations too.
func (b *browser) Wait(expression string) {
	b.t.Helper()
	eventually(b.t, expression, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return err == nil && holds
	})
}

// WaitText waits until the page shows some text.
func (b *browser) WaitText(text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func (b *browser) Click(selector string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.querySelector(%q).checkVisibility()", selector))
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Fill types over what a field holds.
func (b *browser) Fill(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("(field => (field.focus(), field.select(), document.activeElement === field))(document.querySelector(%q))", selector))
	b.Press(text)
}

// Press sends keys to whatever has the focus. Package kb names the special ones.
func (b *browser) Press(keys string, options ...chromedp.KeyOption) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys, options...))
}

// Inspect runs axe-core on the page as it stands, in dark and in light, and fails on whatever it finds.
// If SCREENSHOTS names a directory, it saves NAME-dark.png and NAME-light.png there.
func (b *browser) Inspect(name string) {
	b.t.Helper()
	axe, err := os.ReadFile("testdata/axe-core/axe.min.js")
	check(b.t, err)
	evaluate[bool](b, string(axe)+";true")
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		check(b.t, err)
		for _, fault := range evaluate[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
			.flatMap(v => v.nodes.map(node => v.id + " at " + node.target + ": " + node.failureSummary)))`) {
			b.t.Errorf("%s, %s: %s", name, scheme, fault)
		}
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			check(b.t, os.MkdirAll(dir, 0o755))
			check(b.t, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), result(b, chromedp.FullScreenshot(100)), 0o644))
		}
	}
}
