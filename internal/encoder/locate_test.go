package encoder

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWithNoModelTheErrorNamesTheWaysOut(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	for _, name := range []string{"", BaseModel} {
		_, err := Locate(t.Context(), name, nil)
		for _, way := range []string{name, "HF_HUB_OFFLINE", "HF_ENDPOINT", "HF_HOME", "--model", "--features"} {
			if err == nil || !strings.Contains(err.Error(), way) {
				t.Errorf("%v does not name %s", err, way)
			}
		}
	}
	if size := SigLIPDownload(""); size < 800e6 {
		t.Errorf("%d bytes are said to be missing", size)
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
