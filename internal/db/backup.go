package db

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"labeler/internal/question"
	"labeler/internal/scratch"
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
	temporary, err := scratch.Beside(path)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer temporary.Close()
	partial, err := os.OpenFile(temporary.Path(FileName), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	// This only reads the database, but a read-only connection refuses it. A copy in memory would write to memory.
	_, err = d.writer.ExecContext(ctx, `VACUUM INTO ?`, fileURL(partial.Name(), url.Values{"vfs": {diskVFS()}}))
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return scratch.Replace(partial.Name(), path)
}
