package encoder

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const content = "the weights"

var testRelease = release{"owner/model", "abc", []releaseFile{
	{weightsFile, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))},
}}

// fakeHub points the downloader at a local server and an empty cache, and returns where the
// release belongs in that cache.
func fakeHub(t *testing.T, serve http.HandlerFunc) (hub *httptest.Server, dir string) {
	t.Helper()
	routes := http.NewServeMux()
	routes.Handle("GET /owner/model/resolve/abc/"+weightsFile, serve)
	hub = httptest.NewServer(routes)
	t.Cleanup(hub.Close)
	home := t.TempDir()
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_HUB_CACHE", "")
	return hub, filepath.Join(home, "hub", "models--owner--model", "snapshots", "abc")
}

func serving(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func TestADownloadMendsTheCacheAndThenWorksOffline(t *testing.T) {
	hub, dir := fakeHub(t, serving(content))
	fetch := func() {
		t.Helper()
		got, err := testRelease.fetch(t.Context(), io.Discard)
		must(t, err)
		if text, err := os.ReadFile(filepath.Join(dir, weightsFile)); got != dir || string(text) != content {
			t.Fatalf("%s holds %q (%v)", got, text, err)
		}
	}
	fetch()
	must(t, os.Truncate(filepath.Join(dir, weightsFile), 3))
	fetch()
	hub.Close()
	fetch()
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	for want, serve := range map[string]http.HandlerFunc{
		"wrong checksum": serving("<html>Sign in to this network"),
		"404":            http.NotFound,
		"stopped answering": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, content[:3])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		patience = time.Minute
		if want == "stopped answering" {
			patience = 100 * time.Millisecond
		}
		_, dir := fakeHub(t, serve)
		if _, err := testRelease.fetch(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("after %q, %s is left", want, left[0].Name())
		}
	}
}

func TestWithNoModelTheErrorNamesTheWaysOut(t *testing.T) {
	fakeHub(t, http.NotFound)
	_, err := Locate(t.Context(), "", nil)
	for _, way := range []string{"HF_ENDPOINT", "HF_HOME", "--model", "--features"} {
		if err == nil || !strings.Contains(err.Error(), way) {
			t.Errorf("%v does not name %s", err, way)
		}
	}
}

func TestAFolderIsUsedAsItIs(t *testing.T) {
	dir := t.TempDir()
	if got, err := Locate(t.Context(), dir, nil); got != dir {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Locate(t.Context(), filepath.Join(dir, "typo"), nil); err == nil || !strings.Contains(err.Error(), "not a folder") {
		t.Errorf("got %v", err)
	}
}
