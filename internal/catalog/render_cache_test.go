package catalog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRenderedImagesAreCachedCheckedAndBounded(t *testing.T) {
	cache, renders := newRenderCache(t.TempDir()), 0
	cache.limit = 1000
	want := bytes.Repeat([]byte("x"), 96)
	get := func(key string) {
		got := must(cache.get(key, func() ([]byte, error) {
			renders++
			time.Sleep(worthCaching)
			return want, nil
		}))
		if !bytes.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	}
	get("a")
	get("a")
	check(os.Truncate(filepath.Join(cache.dir, "a"), 50))
	get("a")
	if renders != 2 {
		t.Errorf("%d renders, want one at first and one after the damage", renders)
	}
	for i := range 30 {
		get(fmt.Sprint(i))
		if kept := len(must(os.ReadDir(cache.dir))); kept > 10 {
			t.Fatalf("%d entries of 100 bytes", kept)
		}
	}
}
