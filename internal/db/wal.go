package db

import (
	"context"
	"errors"
	"time"
)

const (
	walInterval = 2 * time.Second
	// walBackstop is the length of the log, in pages, at which a commit folds it in after all.
	walBackstop = "20000"
)

// FoldLog copies SQLite's log into the database now and then, until ctx ends.
// Otherwise every few hundredth label would do so before its reply, and sync the whole file.
func (d *DB) FoldLog(ctx context.Context) (err error) {
	own, err := connectWriter(d.path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, own.Close()) }()
	if _, err := d.writer.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_autocheckpoint = `+walBackstop); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(walInterval):
			// It holds up no reader or writer. After a failure, as on a full disk, the log still has everything.
			_, _ = own.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
		}
	}
}
