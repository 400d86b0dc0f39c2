package db

import (
	"context"
	"database/sql"
	"errors"
	"image"

	"golang.org/x/sync/errgroup"

	"labeler/internal/question"
)

// ImageRow is a row of the images table. A zero Picture or Alias is none.
type ImageRow struct {
	ID                    question.ImageID
	Hash, Picture, Alias  [16]byte
	Width, Height         int64
	CapturedAt            int64
	Draw                  float64
	Orientation, Sequence int64
	Camera, Warning       string
	// Redrawn says that features made under format 1 no longer fit the picture. It is not stored.
	Redrawn bool
}

// PartRow is a row of the parts table.
type PartRow struct {
	Image, Source question.ImageID
	question.Part
	Confidence float64
	Category   string
	Withdrawn  bool
}

// FileRow is a row of the files table.
type FileRow struct {
	ID                      int64
	Path                    string
	Size, Modified, Changed int64
	Image                   question.ImageID
	Problem                 string
}

// Sightings are new or changed rows for the images, parts and files tables. New rows come in the order of their ids.
type Sightings struct {
	Images []ImageRow
	Parts  []PartRow
	Files  []FileRow
	// Turns are only stored here. They are read with the labels.
	Turns []question.Turn
	// Placed are the detections that these parts settle. They too are only stored here.
	Placed []Detections
}

// ErrBehind says that another process has added files since the caller last read them.
var ErrBehind = errors.New("the list of files has changed")

// AddSightings stores rows, at least one of them a file, whose ids continue those that the caller
// has read, and deletes the file rows that they replace.
func (d *DB) AddSightings(ctx context.Context, s Sightings, replaced []int64) error {
	// A context that can end costs a goroutine a statement.
	ctx = context.WithoutCancel(ctx)
	return d.write(ctx, func(tx *sql.Tx) error {
		lastImage, lastFile, err := lastSighting(ctx, tx)
		if err != nil {
			return err
		}
		if lastFile+1 != s.Files[0].ID {
			return ErrBehind
		}
		revision := func(id question.ImageID) int64 {
			if id > lastImage {
				return 0
			}
			return s.Files[0].ID
		}
		err = execEach(ctx, tx, `REPLACE INTO images (`+imageColumns+`, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.Images, func(r *ImageRow) []any {
			return []any{
				int64(r.ID), r.Hash[:], hashOrNull(r.Picture), hashOrNull(r.Alias), r.Width, r.Height, r.CapturedAt, r.Draw,
				r.Orientation, r.Sequence, r.Camera, r.Warning, revision(r.ID),
			}
		})
		if err != nil {
			return err
		}
		err = execEach(ctx, tx, `REPLACE INTO parts (`+partColumns+`, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.Parts, func(r *PartRow) []any {
			return []any{
				int64(r.Image), int64(r.Source), int64(r.Kind), r.Frame, int64(r.Time), r.Box.Min.X, r.Box.Min.Y, r.Box.Dx(), r.Box.Dy(),
				r.Confidence, r.Category, r.Withdrawn, revision(r.Image),
			}
		})
		if err != nil {
			return err
		}
		err = execEach(ctx, tx, `INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)`, s.Files, func(r *FileRow) []any {
			return []any{r.ID, r.Path, r.Size, r.Modified, int64(r.Image), r.Problem, r.Changed}
		})
		if err != nil {
			return err
		}
		if err := errors.Join(addTurns(ctx, tx, s.Turns), settleDetections(ctx, tx, s.Placed)); err != nil {
			return err
		}
		return execEach(ctx, tx, `DELETE FROM files WHERE id = ?`, replaced, func(id *int64) []any { return []any{*id} })
	})
}

const (
	imageColumns = `id, hash, picture, alias, width, height, captured_at, draw, orientation, sequence, camera, warning`
	partColumns  = `image_id, source_id, kind, frame, time, box_left, box_top, box_width, box_height, confidence, category, withdrawn`
)

func hashOrNull(hash [16]byte) any {
	if hash == [16]byte{} {
		return nil
	}
	return hash[:]
}

func lastSighting(ctx context.Context, from querier) (image question.ImageID, file int64, err error) {
	err = from.QueryRowContext(ctx, `SELECT (SELECT COALESCE(MAX(id), 0) FROM images), (SELECT COALESCE(MAX(id), 0) FROM files)`).
		Scan(&image, &file)
	return image, file, err
}

func execEach[T any](ctx context.Context, tx *sql.Tx, query string, rows []T, args func(*T) []any) error {
	if len(rows) == 0 {
		return nil
	}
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

// SightingsSince reads the rows after the given ids, and the earlier ones that have changed since that file.
// Every image that its files name is among those read now or before.
func (d *DB) SightingsSince(ctx context.Context, image question.ImageID, file int64) (s Sightings, err error) {
	lastImage, lastFile, err := lastSighting(ctx, d.readers)
	if err != nil || lastFile <= file {
		return s, err
	}
	s.Images = make([]ImageRow, 0, lastImage-image)
	s.Files = make([]FileRow, 0, lastFile-file)
	var all errgroup.Group
	all.Go(func() error {
		return errors.Join(
			d.readImages(ctx, &s.Images, `INDEXED BY revised_images WHERE revision > 0 AND revision > ? AND id <= ?`, file, image),
			d.readImages(ctx, &s.Images, `WHERE id > ? AND id <= ? ORDER BY id`, image, lastImage),
		)
	})
	all.Go(func() error {
		return errors.Join(
			d.readParts(ctx, &s.Parts, `INDEXED BY revised_parts WHERE revision > 0 AND revision > ? AND image_id <= ?`, file, image),
			d.readParts(ctx, &s.Parts, `WHERE image_id > ? AND image_id <= ? ORDER BY image_id`, image, lastImage),
		)
	})
	all.Go(func() error {
		var r FileRow
		return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
			err := rows.Scan(&r.ID, &r.Path, &r.Size, &r.Modified, (*int64)(&r.Image), &r.Problem, &r.Changed)
			s.Files = append(s.Files, r)
			return err
		}, `SELECT * FROM files WHERE id > ? AND id <= ? ORDER BY id`, file, lastFile)
	})
	err = all.Wait()
	return s, err
}

func (d *DB) readImages(ctx context.Context, into *[]ImageRow, where string, args ...any) error {
	var r ImageRow
	var hash, picture, alias sql.RawBytes
	return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		r = ImageRow{}
		err := rows.Scan((*int64)(&r.ID), &hash, &picture, &alias, &r.Width, &r.Height, &r.CapturedAt, &r.Draw,
			&r.Orientation, &r.Sequence, &r.Camera, &r.Warning)
		copy(r.Hash[:], hash)
		copy(r.Picture[:], picture)
		copy(r.Alias[:], alias)
		*into = append(*into, r)
		return err
	}, `SELECT `+imageColumns+` FROM images `+where, args...)
}

func (d *DB) readParts(ctx context.Context, into *[]PartRow, where string, args ...any) error {
	var r PartRow
	var size image.Point
	return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		err := rows.Scan((*int64)(&r.Image), (*int64)(&r.Source), &r.Kind, &r.Frame, (*int64)(&r.Time),
			&r.Box.Min.X, &r.Box.Min.Y, &size.X, &size.Y, &r.Confidence, &r.Category, &r.Withdrawn)
		r.Box.Max = r.Box.Min.Add(size)
		*into = append(*into, r)
		return err
	}, `SELECT `+partColumns+` FROM parts `+where, args...)
}

// LabelledImages lists the items that have ever been given a label.
func (d *DB) LabelledImages(ctx context.Context) (ids []question.ImageID, err error) {
	var id int64
	err = eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		err := rows.Scan(&id)
		ids = append(ids, question.ImageID(id))
		return err
	}, `SELECT DISTINCT image_id FROM labels`)
	return ids, err
}
