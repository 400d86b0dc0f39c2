package db

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
)

// roomToWork is the free space below which a disk counts as full.
const roomToWork = 1 << 20

// Writable says whether a project's database can be changed: it is not read-only, and its disk is not full.
// It must be called before this process opens the database, whose locks closing any copy of the file gives up.
func Writable(path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil || file.Close() != nil {
		return false
	}
	// One name serves all, so that a killed run leaves nothing behind for good.
	probe := path + "-probe"
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, roomToWork), 0o600) == nil
}

// OpenCopy opens a copy in memory of a database that cannot be written, and brings the copy's schema up to date.
// What is stored in it is lost on closing, so it refuses labels.
func OpenCopy(ctx context.Context, path string) (_ *DB, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	inMemory := url.Values{"vfs": {"memdb"}}
	name := "/" + rand.Text()
	d := &DB{path: path}
	// The copy lasts as long as the writer's one connection.
	if d.writer, err = connectWith(name, inMemory, "temp_store(memory)"); err != nil {
		return nil, err
	}
	d.writer.SetMaxOpenConns(1)
	if d.readers, err = connectWith(name, inMemory, "query_only(1)"); err != nil {
		return nil, errors.Join(err, d.writer.Close())
	}
	if err := d.fillCopy(ctx, fileURL(name, inMemory)); err != nil {
		return nil, errors.Join(fmt.Errorf("reading %s: %w", path, err), d.Close())
	}
	return d, nil
}

func (d *DB) fillCopy(ctx context.Context, copyURL string) error {
	if err := d.writer.PingContext(ctx); err != nil {
		return err
	}
	copyFrom := func(source *sql.DB, err error) error {
		if err != nil {
			return err
		}
		_, err = source.ExecContext(ctx, `VACUUM INTO ?`, copyURL)
		return errors.Join(err, source.Close())
	}
	// Readers share an index of the log, in a file. If that cannot be made, then nobody is writing, and one in memory will do.
	if copyFrom(connectWith(d.path, url.Values{"mode": {"ro"}}, "temp_store(memory)")) != nil {
		if err := copyFrom(connectAlone(d.path)); err != nil {
			return err
		}
	}
	if err := d.upgrade(ctx); err != nil {
		return err
	}
	_, err := d.writer.ExecContext(ctx, `CREATE TEMP TRIGGER no_labels BEFORE INSERT ON actions
		BEGIN SELECT RAISE(ABORT, 'not saved: the project is read-only, or its disk is full'); END`)
	return err
}

// connectAlone reads a database, and any log that a killed process left, without locks and without making a file.
func connectAlone(path string) (*sql.DB, error) {
	if info, err := os.Stat(path + "-wal"); err != nil || info.Size() == 0 {
		return connectWith(path, url.Values{"immutable": {"1"}}, "temp_store(memory)")
	}
	return connectWith(path, url.Values{"mode": {"ro"}, "vfs": {diskVFS() + "-none"}}, "locking_mode(exclusive)", "temp_store(memory)")
}

// diskVFS names SQLite's usual way to files.
func diskVFS() string {
	if runtime.GOOS == "windows" {
		return "win32"
	}
	return "unix"
}
