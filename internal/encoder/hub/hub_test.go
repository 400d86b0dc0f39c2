package hub

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	name    = "model.safetensors"
	content = "the weights of a model"
)

var release = Release{"owner/model", "abc", []File{{name, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}}

// mock is a hub that gives its replies in turn, and then repeats the last.
type mock struct {
	*httptest.Server
	path     string // where the file belongs in the cache
	mu       sync.Mutex
	requests []http.Header
	retries  []string
}

func newMock(t *testing.T, replies ...http.HandlerFunc) *mock {
	t.Helper()
	// The half hour that a download may take becomes 18 seconds, which a busy machine does not use up.
	second = 10 * time.Millisecond
	m := new(mock)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /owner/model/resolve/abc/"+name, func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		reply := replies[min(len(m.requests), len(replies)-1)]
		m.requests = append(m.requests, r.Header)
		m.mu.Unlock()
		reply(w, r)
	})
	m.Server = httptest.NewServer(routes)
	t.Cleanup(m.Close)
	for _, variable := range os.Environ() {
		if key, _, _ := strings.Cut(variable, "="); strings.HasPrefix(key, "HF_") || strings.HasPrefix(key, "HUGGING") || key == "TRANSFORMERS_OFFLINE" {
			t.Setenv(key, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("HF_ENDPOINT", m.URL+"/")
	t.Setenv("HF_HOME", "~/hf")
	m.path = filepath.Join(home, "hf", "hub", "models--owner--model", "snapshots", "abc", name)
	return m
}

func (m *mock) Received(File, int64)    {}
func (m *mock) Retrying(message string) { m.retries = append(m.retries, message) }

func (m *mock) sent(header string) (values []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, request := range m.requests {
		values = append(values, request.Get(header))
	}
	return values
}

func (m *mock) mustFetch(t *testing.T) {
	t.Helper()
	dir, err := release.Fetch(t.Context(), m)
	if text, _ := os.ReadFile(m.path); err != nil || dir != filepath.Dir(m.path) || string(text) != content {
		t.Errorf("%s holds %q (%v)", dir, text, err)
	}
}

func (m *mock) mustFail(t *testing.T, want string) {
	t.Helper()
	if _, err := release.Fetch(t.Context(), m); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
	if _, err := os.Stat(m.path); err == nil {
		t.Errorf("after %q, the file is there", want)
	}
}

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func status(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
	}
}

// twoBytes promises the rest of the file, and breaks off.
func twoBytes(w http.ResponseWriter, r *http.Request) {
	reply := httptest.NewRecorder()
	whole(reply, r)
	w.Header().Set("Content-Length", fmt.Sprint(reply.Body.Len()))
	w.WriteHeader(reply.Code)
	fmt.Fprint(w, reply.Body.String()[:2])
}

func TestADownloadMendsTheCacheAndThenWorksOffline(t *testing.T) {
	m := newMock(t, whole)
	t.Setenv("HF_HUB_OFFLINE", "yes")
	m.mustFail(t, "HF_HUB_OFFLINE")
	t.Setenv("HF_HUB_OFFLINE", "0")
	m.mustFetch(t)
	if err := os.Truncate(m.path, 3); err != nil {
		t.Fatal(err)
	}
	m.mustFetch(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	m.mustFetch(t)
	if len(m.requests) != 2 || release.Missing() != 0 {
		t.Errorf("%d requests left %d bytes missing", len(m.requests), release.Missing())
	}
}

func TestADownloadResumesForAsLongAsItGains(t *testing.T) {
	m := newMock(t, twoBytes)
	m.mustFetch(t)
	if ranges := m.sent("Range"); len(ranges) != len(content)/2 || ranges[3] != "bytes=6-" {
		t.Errorf("asked for %q", ranges)
	}
}

func TestTheNextRunResumes(t *testing.T) {
	for _, c := range []struct {
		first, last http.HandlerFunc
		ranges      []string
	}{
		{twoBytes, whole, []string{"", "bytes=2-", "bytes=2-"}},
		{twoBytes, text(content), []string{"", "bytes=2-", "bytes=2-"}}, // a server that knows no ranges
		{func(w http.ResponseWriter, _ *http.Request) { // a damaged start
			w.Header().Set("Content-Length", "9")
			fmt.Fprint(w, "xx")
		}, whole, []string{"", "bytes=2-", "bytes=2-", ""}},
	} {
		m := newMock(t, c.first, http.NotFound, c.last)
		m.mustFail(t, "404")
		m.mustFetch(t)
		if got := m.sent("Range"); !slices.Equal(got, c.ranges) {
			t.Errorf("asked for %q, want %q", got, c.ranges)
		}
	}
}

func TestABusyHubIsWaitedFor(t *testing.T) {
	m := newMock(t, status(500), status(503), status(429, "RateLimit", `"resolvers";r=0;t=20`), status(429, "Retry-After", "10"), status(408), whole)
	m.mustFetch(t)
	for i, wait := range []string{"10ms", "20ms", "210ms", "110ms", "10ms"} {
		if !strings.HasSuffix(m.retries[i], "in "+wait) {
			t.Errorf("%q: want a wait of %s", m.retries[i], wait)
		}
	}
}

func TestFailuresEnd(t *testing.T) {
	for want, c := range map[string]struct {
		reply    http.HandlerFunc
		requests int
	}{
		"wrong checksum": {text("<html>Sign in to this network"), 1},
		"403":            {status(403), 1},
		"502":            {status(502), tries},
		"429":            {status(429, "Retry-After", "86400"), 1},
	} {
		m := newMock(t, c.reply)
		m.mustFail(t, want)
		if len(m.requests) != c.requests {
			t.Errorf("%s: %d requests, want %d", want, len(m.requests), c.requests)
		}
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	m := newMock(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "20")
	m.mustFail(t, "stopped answering")
}

func TestAMachineWithNoConnectionIsToldAtOnce(t *testing.T) {
	m := newMock(t, whole)
	m.Close()
	m.mustFail(t, "dial")
	if len(m.retries) > 0 {
		t.Errorf("retried: %q", m.retries)
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	storage := newMock(t, whole)
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, storage.URL+r.URL.Path, http.StatusFound)
	})
	t.Setenv("HF_TOKEN", " secret\n")
	m.mustFetch(t)
	if got := slices.Concat(m.sent("Authorization"), storage.sent("Authorization")); !slices.Equal(got, []string{"Bearer secret", ""}) {
		t.Errorf("sent %q", got)
	}
}

func TestAStoredTokenIsUsedUnlessForbidden(t *testing.T) {
	m := newMock(t, status(401))
	stored := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(stored, []byte("stored\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HF_TOKEN_PATH", stored)
	m.mustFail(t, "HF_TOKEN")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	m.mustFail(t, "401")
	if got := m.sent("Authorization"); !slices.Equal(got, []string{"Bearer stored", ""}) {
		t.Errorf("sent %q", got)
	}
}

func TestJobsThatStartTogetherDownloadOnce(t *testing.T) {
	m := newMock(t, whole)
	var jobs sync.WaitGroup
	for range 4 {
		jobs.Go(func() { m.mustFetch(t) })
	}
	jobs.Wait()
	if len(m.requests) != 1 {
		t.Errorf("%d requests", len(m.requests))
	}
}
