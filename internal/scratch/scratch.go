// Package scratch makes temporary directories that do not outlive a killed run for good:
// the next one made in the same place removes those whose process is gone.
package scratch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix   = ".labeler-tmp-"
	lockName = ".lock"
	// foreignAge is when another machine's directory counts as abandoned. Its lock may not show from here.
	foreignAge = 7 * 24 * time.Hour
)

// Dir is a temporary directory, which only its owner can enter.
type Dir struct {
	path string
	lock *flock.Flock
}

// New makes one in the system's place for temporary files.
func New() (*Dir, error) { return In(os.TempDir()) }

// Beside makes one from which a file can be renamed to path.
func Beside(path string) (*Dir, error) { return In(filepath.Dir(path)) }

// In makes one in parent.
func In(parent string) (*Dir, error) {
	host, _ := os.Hostname() // without one, machines are not told apart
	own := fmt.Sprintf("%s%08x-", prefix, crc32.ChecksumIEEE([]byte(host)))
	sweep(parent, own)
	for {
		path := filepath.Join(parent, own+rand.Text()[:12])
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, fmt.Errorf("cannot write in %s: %w", parent, errors.Unwrap(err))
		}
		d := &Dir{path: path, lock: flock.New(filepath.Join(path, lockName))}
		// Where locks do not work, nothing is swept either.
		_ = d.lock.Lock()
		if _, err := os.Stat(path); err == nil {
			return d, nil
		}
		// Another process took it for abandoned in the moment before it was locked.
		if err := d.lock.Close(); err != nil {
			return nil, err
		}
	}
}

func sweep(parent, own string) {
	entries, _ := os.ReadDir(parent) // In reports a parent that cannot be used
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err != nil || (!strings.HasPrefix(entry.Name(), own) && time.Since(info.ModTime()) < foreignAge) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		abandoned := Dir{path: path, lock: flock.New(filepath.Join(path, lockName))}
		if free, _ := abandoned.lock.TryLock(); free {
			_ = abandoned.Close() // the next sweep tries again
		}
	}
}

// Path returns the place of a file or folder inside the directory.
func (d *Dir) Path(name string) string { return filepath.Join(d.path, name) }

// Close removes the directory and all that is left in it.
func (d *Dir) Close() error {
	// Windows removes no file that is open, and elsewhere the lock must be held until it is gone.
	_ = os.RemoveAll(d.path)
	return errors.Join(d.lock.Close(), os.RemoveAll(d.path))
}
