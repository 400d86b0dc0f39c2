package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// TestInFirefox runs the main browser tests again. Any that does not call Chromium or Do can be listed.
func TestInFirefox(t *testing.T) {
	firefox = startFirefox(t)
	defer func() { firefox = nil }()
	for _, c := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"set-up", TestSettingUpEachKindOfQuestion},
		{"labelling", TestLabellingPage},
		{"last words", TestThePageStoresEachPersonsLastWord},
		{"dashboard", TestDashboardInTheBrowser},
		{"gallery", TestGalleryInTheBrowser},
		{"results", TestResultsInTheBrowser},
		{"import and export", TestImportAndExportPages},
		{"a failed download", TestTheExportPageSaysThatADownloadFailed},
		{"film", TestAFilmGoesFromLabelsToTracks},
		{"clip", TestAClipPlaysAndIsLabelledWhole},
	} {
		t.Run(c.name, c.run)
	}
}

// firefox is set while TestInFirefox runs, whose tests share it.
var firefox *bidi

// firefoxPreferences keep it from calling out. With no names resolved, it reaches only the tests' own servers.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("app.update.disabledForTesting", true);
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

var bidiAddress = regexp.MustCompile(`WebDriver BiDi listening on (ws://\S+)\n`)

// firefoxTab is driven over WebDriver BiDi.
type firefoxTab struct {
	*bidi
	id string
	// user names the cookies and storage that it uses.
	user string
}

func startFirefox(t testing.TB) *bidi {
	t.Helper()
	connection, err := dialBiDi(launchFirefox(t)+"/session", func(event bidiMessage) {
		var entry struct{ Type, Level, Text string }
		if err := json.Unmarshal(event.Params, &entry); err != nil || entry.Type == "javascript" && entry.Level == "error" {
			t.Errorf("%s", event.Params)
		}
	})
	check(t, err)
	t.Cleanup(connection.close)
	check(t, connection.call("session.new", object{"capabilities": object{}}, nil))
	check(t, connection.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	return connection
}

func newFirefoxTab(t testing.TB) tab {
	t.Helper()
	var created struct{ UserContext string }
	check(t, firefox.call("browser.createUserContext", object{}, &created))
	first, _, err := firefoxTab{bidi: firefox, user: created.UserContext}.another()
	check(t, err)
	t.Cleanup(func() {
		check(t, firefox.call("browser.removeUserContext", object{"userContext": created.UserContext}, nil))
	})
	return first
}

// launchFirefox starts it with a new profile, and returns the address at which it listens.
func launchFirefox(t testing.TB) (address string) {
	t.Helper()
	path, err := findProgram("firefox-esr", "firefox")
	need(t, "Firefox", err)
	// Its other processes may write here for a moment after it has ended, which t.TempDir takes for a failure.
	home, err := os.MkdirTemp(buildDir, "firefox")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(home, "user.js"), []byte(firefoxPreferences), 0o644))
	log, err := os.Create(filepath.Join(home, "log"))
	check(t, err)
	defer log.Close()
	process := exec.Command(path, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0", "about:blank")
	process.Env = append(os.Environ(), "HOME="+home, "MOZ_CRASHREPORTER_DISABLE=1")
	process.Stderr = log
	check(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	eventually(t, "Firefox to listen", func() bool {
		said, _ := os.ReadFile(log.Name())
		if match := bidiAddress.FindSubmatch(said); match != nil {
			address = string(match[1])
		}
		return address != ""
	})
	return address
}

// command runs one that names the tab.
func (f firefoxTab) command(method string, params object, result any) error {
	params["context"] = f.id
	return f.call(method, params, result)
}

func (f firefoxTab) navigate(url string) error {
	return f.command("browsingContext.navigate", object{"url": url, "wait": "complete"}, nil)
}

func (f firefoxTab) reload() error {
	return f.command("browsingContext.reload", object{"wait": "complete"}, nil)
}

// remoteValue is a script's result: a plain value, or a reference to an element.
type remoteValue struct {
	Value    json.RawMessage
	SharedID string
}

func (f firefoxTab) script(expression string) (remoteValue, error) {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.id}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result, err
}

func (f firefoxTab) evaluate(expression string) (json.RawMessage, error) {
	result, err := f.script("(async () => JSON.stringify(await (" + expression + ") ?? null))()")
	if err != nil {
		return nil, err
	}
	var text string
	err = json.Unmarshal(result.Value, &text)
	return json.RawMessage(text), err
}

func (f firefoxTab) resize(width, height int64, scale float64) error {
	return f.command("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}, "devicePixelRatio": scale}, nil)
}

func (f firefoxTab) perform(device string, actions ...object) error {
	return f.command("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// WebDriver has characters of its own for the keys that print none.
var (
	webDriverKeys = strings.NewReplacer(
		kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue006", "\n", "\ue006", kb.Escape, "\ue00c",
		kb.PageUp, "\ue00e", kb.PageDown, "\ue00f", kb.End, "\ue010", kb.Home, "\ue011",
		kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015", kb.Delete, "\ue017")
	webDriverModifiers = map[kb.Modifier]string{kb.ModifierShift: "\ue008", kb.ModifierCtrl: "\ue009", kb.ModifierAlt: "\ue00a"}
)

func (f firefoxTab) press(keys string, held []kb.Modifier) error {
	var actions []object
	for _, key := range keys {
		var chord []string
		for _, modifier := range held {
			chord = append(chord, webDriverModifiers[modifier])
		}
		// Without Shift, "!" on the key of 1 is what another layout would send for that digit.
		if known, ok := kb.Keys[key]; ok && known.Shift {
			chord = append(chord, webDriverModifiers[kb.ModifierShift])
		}
		chord = append(chord, webDriverKeys.Replace(string(key)))
		for _, value := range chord {
			actions = append(actions, object{"type": "keyDown", "value": value})
		}
		for _, value := range slices.Backward(chord) {
			actions = append(actions, object{"type": "keyUp", "value": value})
		}
	}
	return f.perform("key", actions...)
}

func (f firefoxTab) stroke(path []spot) error {
	var actions []object
	for i, at := range path {
		actions = append(actions, object{"type": "pointerMove", "x": at.x, "y": at.y})
		if i == 0 {
			actions = append(actions, object{"type": "pointerDown", "button": 0})
		}
	}
	return f.perform("pointer", append(actions, object{"type": "pointerUp", "button": 0})...)
}

func (f firefoxTab) wheel(at spot, down int) error {
	return f.perform("wheel", object{"type": "scroll", "x": int(at.x), "y": int(at.y), "deltaX": 0, "deltaY": down})
}

func (f firefoxTab) upload(selector, path string) error {
	field, err := f.script(fmt.Sprintf("document.querySelector(%q)", selector))
	if err != nil {
		return err
	}
	return f.command("input.setFiles", object{"element": object{"sharedId": field.SharedID}, "files": []string{path}}, nil)
}

func (f firefoxTab) clearCookies() error {
	return f.call("storage.deleteCookies", object{"partition": object{"type": "storageKey", "userContext": f.user}}, nil)
}

// Firefox has no command to change the scheme.
func (f firefoxTab) inEachScheme(look func(scheme string)) error {
	look("firefox")
	return nil
}

func (f firefoxTab) screenshot() ([]byte, error) {
	var picture struct{ Data []byte }
	err := f.command("browsingContext.captureScreenshot", object{"origin": "document"}, &picture)
	return picture.Data, err
}

func (f firefoxTab) another() (tab, func(), error) {
	var created struct{ Context string }
	err := f.call("browsingContext.create", object{"type": "window", "userContext": f.user}, &created)
	other := firefoxTab{f.bidi, created.Context, f.user}
	return other, func() { _ = other.command("browsingContext.close", object{}, nil) }, err
}
