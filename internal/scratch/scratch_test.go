package scratch

import (
	"os"
	"testing"
)

func TestOnlyAbandonedDirectoriesAreSwept(t *testing.T) {
	parent := t.TempDir()
	create := func() *Dir {
		d, err := In(parent)
		if err == nil {
			err = os.WriteFile(d.Path("partial"), nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	live, killed := create(), create()
	// The end of a process gives up its lock, and does nothing else.
	if err := killed.lock.Close(); err != nil {
		t.Fatal(err)
	}
	next := create()
	_, errLive := os.Stat(live.Path("partial"))
	_, errKilled := os.Stat(killed.path)
	if errLive != nil || errKilled == nil {
		t.Errorf("the live one: %v; the killed one: %v", errLive, errKilled)
	}
	if live.Close() != nil || next.Close() != nil {
		t.Error("closing failed")
	}
	if left, _ := os.ReadDir(parent); len(left) != 0 {
		t.Errorf("%v are left", left)
	}
}
