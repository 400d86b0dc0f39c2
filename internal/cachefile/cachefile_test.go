package cachefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func text(path string) (content string, err error) {
	err = Read(path, func(data []byte) error { content = string(data); return nil })
	return content, err
}

func TestOnlyAWholeFileIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache", "file")
	write := func(content string, err error) error {
		return Write(path, func(w io.Writer) error { _, _ = io.WriteString(w, content); return err })
	}
	if write("first", nil) != nil || write("second", errors.New("failed")) == nil {
		t.Fatal("the wrong write failed")
	}
	if got, err := text(path); got != "first" || err != nil {
		t.Fatalf("read %q, %v", got, err)
	}
	whole, _ := os.ReadFile(path)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i], make([]byte, i)} {
			if err := os.WriteFile(path, damaged, 0o644); err != nil {
				t.Fatal(err)
			}
			if got, err := text(path); got != "" || err == nil {
				t.Errorf("%q was read as %q", damaged, got)
			}
		}
	}
}
