package db

import (
	"context"
	"database/sql"

	"labeler/internal/question"
)

// addTurns dates each turn by the last label stored.
func addTurns(ctx context.Context, tx *sql.Tx, turns []question.Turn) error {
	return execEach(ctx, tx, `INSERT INTO turns VALUES (NULL, ?, (SELECT COALESCE(MAX(id), 0) FROM labels), ?, ?, ?, ?)`, turns, func(t *question.Turn) []any {
		return []any{int64(t.Image), t.From, t.To, t.Width, t.Height}
	})
}

// readTurns returns those after the first so many.
func readTurns(ctx context.Context, from querier, after int64) (turns []question.Turn, err error) {
	err = eachRow(ctx, from, func(rows *sql.Rows) error {
		var t question.Turn
		err := rows.Scan(&t.Image, &t.LastLabel, &t.From, &t.To, &t.Width, &t.Height)
		turns = append(turns, t)
		return err
	}, `SELECT image_id, last_label, from_orientation, to_orientation, width, height FROM turns WHERE id > ? ORDER BY id`, after)
	return turns, err
}
