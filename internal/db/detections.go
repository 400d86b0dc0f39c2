package db

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"slices"
)

// Detections is a detector's boxes for one path, as JSON.
type Detections struct{ Path, JSON string }

func (d Detections) digest() []byte {
	sum := sha256.Sum256([]byte(d.JSON))
	return sum[:16]
}

// detectionsAtOnce keeps a transaction short, since labels wait behind it.
const detectionsAtOnce = 5000

// AddDetections makes pending those that differ from what was last said of their paths.
func (d *DB) AddDetections(ctx context.Context, all []Detections) error {
	for some := range slices.Chunk(all, detectionsAtOnce) {
		err := d.write(ctx, func(tx *sql.Tx) error {
			return execEach(context.WithoutCancel(ctx), tx, `INSERT INTO detections VALUES (?, ?, ?)
				ON CONFLICT (path) DO UPDATE SET digest = excluded.digest, pending = excluded.pending WHERE digest != excluded.digest`,
				some, func(r *Detections) []any { return []any{r.Path, r.digest(), r.JSON} })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// PendingDetections returns, by path, the JSON of those that are not parts yet.
func (d *DB) PendingDetections(ctx context.Context) (map[string]string, error) {
	pending := map[string]string{}
	var r Detections
	err := eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		err := rows.Scan(&r.Path, &r.JSON)
		pending[r.Path] = r.JSON
		return err
	}, `SELECT path, pending FROM detections WHERE pending IS NOT NULL`)
	return pending, err
}

// settleDetections leaves pending any that have been replaced meanwhile.
func settleDetections(ctx context.Context, tx *sql.Tx, placed []Detections) error {
	return execEach(ctx, tx, `UPDATE detections SET pending = NULL WHERE path = ? AND digest = ?`, placed, func(r *Detections) []any {
		return []any{r.Path, r.digest()}
	})
}

// StillPending says whether these are the detections that await their file.
func (d *DB) StillPending(ctx context.Context, r Detections) (pending bool, err error) {
	err = d.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM detections WHERE path = ? AND digest = ? AND pending IS NOT NULL)`,
		r.Path, r.digest()).Scan(&pending)
	return pending, err
}
