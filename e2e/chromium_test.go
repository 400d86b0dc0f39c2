package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var lag = flag.Duration("lag", 0, "hold up each of a page's requests and replies in Chromium by up to this long, to bring out races")

const laggingFetch = `(fetch => {
	const pause = () => new Promise(resolve => setTimeout(resolve, Math.random() ** 2 * %d));
	window.fetch = async (url, init) => {
		// A page that is closing has no time to wait.
		if (!init?.keepalive) await pause();
		return fetch(url, init).finally(pause);
	};
})(fetch)`

// chromiumTab is driven over the DevTools protocol.
type chromiumTab struct{ ctx context.Context }

func findProgram(names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("it is not on the PATH")
}

func startChromium(t testing.TB, options ...chromedp.ExecAllocatorOption) tab {
	t.Helper()
	path, err := findProgram("chromium", "chromium-browser", "google-chrome")
	need(t, "Chromium", err)
	options = append(options, chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.StartTimeout(patience))
	// Without this, Chromium drops the keys and clicks that come before a page is first painted.
	options = append(options, chromedp.Flag("allow-pre-commit-input", true))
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
	// The first action starts the browser, which lives as long as that action's context.
	check(t, chromedp.Do(ctx))
	if *lag > 0 {
		_, err = chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: fmt.Sprintf(laggingFetch, lag.Milliseconds()),
		})
		check(t, err)
	}
	return chromiumTab{ctx}
}

// Chromium gives the tab's context, for what only Chromium can be made to do, such as to backdate a key press.
func (b *browser) Chromium() context.Context {
	b.t.Helper()
	c, ok := b.tab.(chromiumTab)
	if !ok {
		b.t.Fatal("this test needs Chromium")
	}
	return c.ctx
}

// Do runs chromedp's actions. A test that uses it cannot run in Firefox.
func (b *browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromiumTab{b.Chromium()}.do(steps...))
}

func runIn[T any](c chromiumTab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (c chromiumTab) do(steps ...chromedp.Action[chromedp.Void]) error {
	_, err := runIn(c, chromedp.Steps(steps...))
	return err
}

func (c chromiumTab) navigate(url string) error { return c.do(chromedp.Navigate(url)) }

func (c chromiumTab) reload() error { return c.do(chromedp.Reload()) }

func (c chromiumTab) evaluate(expression string) (json.RawMessage, error) {
	return runIn(c, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
}

func (c chromiumTab) resize(width, height int64, scale float64) error {
	return c.do(chromedp.EmulateViewport(width, height, chromedp.EmulateScale(scale)))
}

func (c chromiumTab) press(keys string, held []kb.Modifier) error {
	return c.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(held...)))
}

func (c chromiumTab) stroke(path []spot) error {
	mouse := func(kind input.DispatchMouseEventType, at spot, clicks int) chromedp.Action[chromedp.Void] {
		return chromedp.MouseEvent(kind, at.x, at.y, chromedp.ButtonLeft, chromedp.ClickCount(clicks))
	}
	steps := []chromedp.Action[chromedp.Void]{mouse(chromedp.MousePressed, path[0], 1)}
	for _, at := range path[1:] {
		steps = append(steps, mouse(chromedp.MouseMoved, at, 0))
	}
	return c.do(append(steps, mouse(chromedp.MouseReleased, path[len(path)-1], 1))...)
}

func (c chromiumTab) wheel(at spot, down int) error {
	return c.do(chromedp.MouseEvent(chromedp.MouseWheel, at.x, at.y, func(wheel *input.DispatchMouseEventParams) {
		wheel.DeltaX = 1
		wheel.DeltaY = float64(down)
	}))
}

func (c chromiumTab) upload(selector, path string) error {
	return c.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func (c chromiumTab) clearCookies() error {
	_, err := chromedp.Call(c.ctx, network.ClearBrowserCookies, struct{}{})
	return err
}

func (c chromiumTab) inEachScheme(look func(scheme string)) error {
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		if err != nil {
			return err
		}
		look(scheme)
	}
	return nil
}

func (c chromiumTab) screenshot() ([]byte, error) { return runIn(c, chromedp.FullScreenshot(100)) }

func (c chromiumTab) another() (tab, func(), error) {
	ctx, closeTab := chromedp.NewContext(c.ctx)
	return chromiumTab{ctx}, closeTab, chromedp.Do(ctx)
}
