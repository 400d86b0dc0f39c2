package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"labeler/internal/question"
)

// Backup copies the database, as of one moment, to a new file that only its owner can read.
// Other processes go on writing meanwhile. A failed backup leaves nothing behind.
func (d *DB) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return question.Errorf(question.Conflict, "%s exists already; choose another name, or remove it first", path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	// This only reads the database, but a read-only connection refuses it.
	_, err = d.writer.ExecContext(ctx, `VACUUM INTO ?`, partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return os.Rename(partial.Name(), path)
}
