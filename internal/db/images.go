package db

import (
	"context"
	"database/sql"
	"errors"

	"golang.org/x/sync/errgroup"

	"labeler/internal/question"
)

// ImageRow is a row of the images table.
type ImageRow struct {
	ID            question.ImageID
	Hash          [16]byte
	Width, Height int64
	CapturedAt    int64
	Draw          float64
}

// FileRow is a row of the files table.
type FileRow struct {
	ID             int64
	Path           string
	Size, Modified int64
	Image          question.ImageID
	Problem        string
}

// Sightings are new rows for the images and files tables, each in the order of its ids.
type Sightings struct {
	Images []ImageRow
	Files  []FileRow
}

// ErrBehind says that another process has added files since the caller last read them.
var ErrBehind = errors.New("the list of files has changed")

// AddSightings stores rows, at least one of them a file, whose ids continue those that the caller
// has read, and deletes the file rows that they replace.
func (d *DB) AddSightings(ctx context.Context, s Sightings, replaced []int64) error {
	// A context that can end costs a goroutine a statement.
	ctx = context.WithoutCancel(ctx)
	return d.write(ctx, func(tx *sql.Tx) error {
		var last int64
		if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(id), 0) FROM files`).Scan(&last); err != nil {
			return err
		}
		if last+1 != s.Files[0].ID {
			return ErrBehind
		}
		err := execEach(ctx, tx, `INSERT INTO images VALUES (?, ?, ?, ?, ?, ?)`, s.Images, func(r *ImageRow) []any {
			return []any{int64(r.ID), r.Hash[:], r.Width, r.Height, r.CapturedAt, r.Draw}
		})
		if err != nil {
			return err
		}
		err = execEach(ctx, tx, `INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)`, s.Files, func(r *FileRow) []any {
			return []any{r.ID, r.Path, r.Size, r.Modified, int64(r.Image), r.Problem}
		})
		if err != nil {
			return err
		}
		return execEach(ctx, tx, `DELETE FROM files WHERE id = ?`, replaced, func(id *int64) []any { return []any{*id} })
	})
}

func execEach[T any](ctx context.Context, tx *sql.Tx, query string, rows []T, args func(*T) []any) error {
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i := range rows {
		if _, err := statement.ExecContext(ctx, args(&rows[i])...); err != nil {
			return err
		}
	}
	return nil
}

// SightingsSince reads the rows after the given ids. Every image that its files name is among
// those read now or before.
func (d *DB) SightingsSince(ctx context.Context, image question.ImageID, file int64) (s Sightings, err error) {
	var lastImage question.ImageID
	var lastFile int64
	err = d.readers.QueryRowContext(ctx, `SELECT (SELECT COALESCE(MAX(id), 0) FROM images), (SELECT COALESCE(MAX(id), 0) FROM files)`).
		Scan(&lastImage, &lastFile)
	if err != nil || lastFile <= file {
		return s, err
	}
	s.Images, s.Files = make([]ImageRow, 0, lastImage-image), make([]FileRow, 0, lastFile-file)
	var both errgroup.Group
	both.Go(func() error {
		var r ImageRow
		var hash sql.RawBytes
		return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
			err := rows.Scan((*int64)(&r.ID), &hash, &r.Width, &r.Height, &r.CapturedAt, &r.Draw)
			copy(r.Hash[:], hash)
			s.Images = append(s.Images, r)
			return err
		}, `SELECT * FROM images WHERE id > ? AND id <= ? ORDER BY id`, image, lastImage)
	})
	both.Go(func() error {
		var r FileRow
		return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
			err := rows.Scan(&r.ID, &r.Path, &r.Size, &r.Modified, (*int64)(&r.Image), &r.Problem)
			s.Files = append(s.Files, r)
			return err
		}, `SELECT * FROM files WHERE id > ? AND id <= ? ORDER BY id`, file, lastFile)
	})
	return s, both.Wait()
}
