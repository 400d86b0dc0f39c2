package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"

	"labeler/internal/scratch"
)

// tries is the number of requests in a row that may bring nothing new.
const tries = 6

// second is the unit of all waits. Tests shorten it.
var second = time.Second

var errWrongChecksum = errors.New("what arrived has the wrong checksum")

// download fetches one file, through a partial one that outlives a failure or the process.
type download struct {
	settings
	file     File
	url      string
	progress Progress

	partial  *os.File
	received int64
	answered bool // The server has been reached.
}

// into puts the file into dir whole and checked, or not at all. Processes take turns.
func (d *download) into(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	path := filepath.Join(dir, d.file.Name)
	partial := path + ".incomplete"
	lock := flock.New(path+".lock", flock.SetPermissions(0o644))
	if _, err := lock.TryLockContext(ctx, second/4); err != nil { // Some cluster file systems have no locks.
		partial = fmt.Sprintf("%s.%d.incomplete", path, time.Now().UnixNano())
		defer os.Remove(partial)
	}
	defer lock.Close()
	if d.file.isAt(path) {
		return nil
	}
	_, errBefore := os.Stat(partial)
	err := d.complete(ctx, partial)
	if errors.Is(err, errWrongChecksum) && errBefore == nil { // The fault may lie in what an earlier run left.
		err = d.complete(ctx, partial)
	}
	if err != nil {
		return err
	}
	return scratch.Replace(partial, path)
}

// complete adds what the file at path lacks, and removes it if the result is wrong.
func (d *download) complete(ctx context.Context, path string) (err error) {
	if d.partial, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return err
	}
	if d.received, err = d.partial.Seek(0, io.SeekEnd); err == nil {
		err = d.receiveAll(ctx)
	}
	if err := errors.Join(err, d.partial.Sync(), d.partial.Close()); err != nil {
		return err
	}
	sum, err := readChecksum(path)
	if err == nil && sum != d.file.SHA256 {
		return errors.Join(errWrongChecksum, os.Remove(path))
	}
	return err
}

// receiveAll tries again for as long as tries bring the file further.
func (d *download) receiveAll(ctx context.Context) error {
	for d.received < d.file.Size {
		furthest := d.received
		ended, err := backoff.Retry(ctx, func() (bool, error) {
			err := d.request(ctx)
			if err != nil && d.received > furthest && !errors.As(err, new(*backoff.PermanentError)) {
				return false, nil
			}
			return true, err
		},
			backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: second, Multiplier: 2, MaxInterval: 8 * second}),
			backoff.WithMaxTries(tries),
			backoff.WithMaxElapsedTime(30*60*second),
			backoff.WithNotify(func(err error, wait time.Duration) {
				d.progress.Retrying(fmt.Sprintf("%s: %v; trying again in %v", d.file.Name, err, wait))
			}))
		if ended || err != nil {
			return err
		}
	}
	return nil
}

// restart empties the partial file.
func (d *download) restart() error {
	d.received = 0
	_, err := d.partial.Seek(0, io.SeekStart)
	return errors.Join(err, d.partial.Truncate(0))
}
