package db

import (
	"context"
)

// Followed is a copy of a document, which is read again only when it has changed. It is for one goroutine at a time.
type Followed[T any] struct {
	Value    T
	revision int64
}

// Refresh brings the copy up to date, and says whether it was not.
func (f *Followed[T]) Refresh(ctx context.Context, d *DB, name string) (changed bool, err error) {
	var revision int64
	err = d.readers.QueryRowContext(ctx, `SELECT COALESCE(MAX(revision), 0) FROM documents WHERE name = ?`, name).Scan(&revision)
	if err != nil || revision == f.revision {
		return false, err
	}
	value, err := Document[T](ctx, d, name)
	if err != nil {
		return false, err
	}
	f.Value = value
	f.revision = revision
	return true, nil
}
