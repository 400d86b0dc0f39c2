package bucket

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"labeler/internal/imagefile"
)

var content = strings.Repeat("0123456789", 1000)

// serve returns a source on a local server. The handler is told which request it is answering, from 1.
func serve(t *testing.T, options string, handle func(n int32, w http.ResponseWriter, r *http.Request)) *source {
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "",
		"AWS_DEFAULT_REGION": "", "AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(requests.Add(1), w, r) }))
	t.Cleanup(server.Close)
	return newSource("s3://survey/2024?endpoint="+server.URL+options, patience{silence: 500 * time.Millisecond, longestPause: time.Millisecond, attempts: 4})
}

func sendObject(w http.ResponseWriter, r *http.Request, version string) {
	w.Header().Set("ETag", `"`+version+`"`)
	http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(content))
}

func sendHalf(w http.ResponseWriter) {
	w.Header().Set("ETag", `"first"`)
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	fmt.Fprint(w, content[:len(content)/2])
	w.(http.Flusher).Flush()
}

func read(t *testing.T, s *source) (string, error) {
	file, stamp, err := s.Open(t.Context(), "a.jpg")
	if err != nil {
		return "", err
	}
	data, err := imagefile.ReadAll(file, stamp)
	return string(data), err
}

func TestPassingTroubleIsOutlasted(t *testing.T) {
	for name, trouble := range map[string]http.HandlerFunc{
		"a server error":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"no reply":         func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"a body that ends": func(w http.ResponseWriter, _ *http.Request) { sendHalf(w) },
		"a body that stalls": func(w http.ResponseWriter, r *http.Request) {
			sendHalf(w)
			<-r.Context().Done()
		},
	} {
		for _, ranges := range []bool{true, false} {
			s := serve(t, "", func(n int32, w http.ResponseWriter, r *http.Request) {
				if !ranges {
					r.Header.Del("Range")
				}
				if n == 1 {
					trouble(w, r)
				} else {
					sendObject(w, r, "first")
				}
			})
			if got, err := read(t, s); err != nil || got != content {
				t.Errorf("%s, ranges %v: %d bytes, %v", name, ranges, len(got), err)
			}
		}
	}
}

func TestLastingTroubleIsNotBlamedOnTheFile(t *testing.T) {
	for name, handle := range map[string]func(int32, http.ResponseWriter, *http.Request){
		"server errors": func(_ int32, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"short bodies":  func(_ int32, w http.ResponseWriter, _ *http.Request) { sendHalf(w) },
		"replaced meanwhile": func(n int32, w http.ResponseWriter, r *http.Request) {
			if n == 1 {
				sendHalf(w)
			} else {
				sendObject(w, r, "second")
			}
		},
	} {
		if _, err := read(t, serve(t, "", handle)); !errors.Is(err, imagefile.ErrUnavailable) {
			t.Errorf("%s: %v", name, err)
		}
	}
	gone := serve(t, "", func(_ int32, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotFound) })
	if _, err := read(t, gone); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an object that is gone: %v", err)
	}
}

func TestABucketIsFollowedToItsRegion(t *testing.T) {
	var redirects atomic.Int32
	s := serve(t, "", func(_ int32, w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/"):
			redirects.Add(1)
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
		case r.URL.Query().Has("list-type"):
			fmt.Fprint(w, "<ListBucketResult><Contents><Key>2024/a.jpg</Key></Contents></ListBucketResult>")
		default:
			sendObject(w, r, "first")
		}
	})
	var listed string
	if err := s.Walk(t.Context(), func(e imagefile.Entry) { listed += e.Path }); err != nil || listed != "a.jpg" {
		t.Fatalf("listed %q, %v", listed, err)
	}
	if got, err := read(t, s); err != nil || got != content || redirects.Load() != 1 {
		t.Errorf("%d bytes after %d redirects, %v", len(got), redirects.Load(), err)
	}
}

func TestAFailedFirstConnectionIsTriedAgain(t *testing.T) {
	s := serve(t, "&profile=lab", func(_ int32, w http.ResponseWriter, r *http.Request) { sendObject(w, r, "first") })
	settings := filepath.Join(t.TempDir(), "config")
	t.Setenv("AWS_CONFIG_FILE", settings)
	if _, err := read(t, s); err == nil {
		t.Fatal("it connected with a profile that does not exist")
	}
	if err := os.WriteFile(settings, []byte("[profile lab]\naws_access_key_id = key\naws_secret_access_key = secret\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := read(t, s); err != nil || got != content {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}
