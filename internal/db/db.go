// Package db holds all SQL. A project's database keeps all that cannot be recomputed.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"labeler/internal/cores"
	"labeler/internal/question"
	"labeler/migrations"
)

// FileName is the database's name in a project directory.
const FileName = "labeler.sqlite"

// A writer waits this long for another process, which outlasts the largest import.
const busyTimeoutMillis = "120000"

// DB is a project's database. Several processes may have it open at once.
type DB struct {
	path    string
	readers *sql.DB
	// writer has one connection, so that this process's writes queue in Go and not by polling a lock.
	writer *sql.DB
	// schema is the number of the last migration.
	schema int64
	// wasFormat1 says that Open upgraded it from the first release's schema.
	wasFormat1 bool
}

// Open opens or creates the database at path and brings its schema up to date.
func Open(ctx context.Context, path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// It holds sign-in secrets, so it is private from its first byte.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	d := &DB{path: path}
	if d.writer, err = connectWriter(path); err != nil {
		return nil, err
	}
	if d.readers, err = connect(path, "query_only(1)"); err != nil {
		return nil, errors.Join(err, d.writer.Close())
	}
	d.readers.SetMaxIdleConns(8)
	if err := d.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, explain(err)), d.Close())
	}
	return d, nil
}

// connectWriter returns a pool of one connection.
func connectWriter(path string) (*sql.DB, error) {
	// synchronous(full) syncs the log at each commit; fullfsync makes that true on macOS.
	writer, err := connect(path, "journal_mode(wal)", "synchronous(full)", "fullfsync(1)", "foreign_keys(1)", "temp_store(memory)")
	if err == nil {
		writer.SetMaxOpenConns(1)
	}
	return writer, err
}

func connect(path string, pragmas ...string) (*sql.DB, error) {
	return connectWith(path, nil, pragmas...)
}

// connectWith adds parameters of SQLite's own to the database's URL.
func connectWith(path string, parameters url.Values, pragmas ...string) (*sql.DB, error) {
	query := url.Values{"_pragma": append([]string{"busy_timeout(" + busyTimeoutMillis + ")"}, pragmas...), "_txlock": {"immediate"}}
	maps.Copy(query, parameters)
	return sql.Open("sqlite", fileURL(path, query))
}

func fileURL(path string, query url.Values) string {
	// SQLite wants a slash before a Windows drive letter too.
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

func (d *DB) migrate(ctx context.Context) (err error) {
	// Two commands started together must not both create the tables.
	lock := flock.New(d.path + "-migration.lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	return d.upgrade(ctx)
}

// lastMigrationOfFormat1 is the number of the first release's last migration.
const lastMigrationOfFormat1 = 4

// WasFormat1 says that opening the database upgraded it from the first release's format.
func (d *DB) WasFormat1() bool { return d.wasFormat1 }

func (d *DB) upgrade(ctx context.Context) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, d.writer, migrations.Files)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return question.Errorf(question.Conflict,
			"this project was saved by a newer labeler (format %d, and this one reads up to %d); upgrade to open it", stored, known)
	}
	d.schema = known
	d.wasFormat1 = stored == lastMigrationOfFormat1
	_, err = provider.Up(ctx)
	return err
}

// Close closes every connection.
func (d *DB) Close() error { return errors.Join(d.readers.Close(), d.writer.Close()) }

// write runs change in one transaction, which is on disk when write returns nil.
func (d *DB) write(ctx context.Context, change func(*sql.Tx) error) (err error) {
	cores.Urgently(func() { err = transact(ctx, d.writer, change) })
	return err
}

func transact(ctx context.Context, writer *sql.DB, change func(*sql.Tx) error) error {
	tx, err := writer.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite has often rolled back already, and err is the cause.
		return explain(err)
	}
	return explain(tx.Commit())
}

// explain turns the failures that a user can mend into plain words.
func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		return question.Errorf(question.DiskFull, "not saved: the disk that holds the project is full; free some space and try again")
	case sqlite3.SQLITE_IOERR:
		return question.Errorf(question.DiskFull, "not saved: the disk that holds the project is full or failing (%v)", failure)
	case sqlite3.SQLITE_BUSY:
		return question.Errorf(question.Unavailable, "not saved: another program is holding the project's database; try again")
	}
	return err
}
