package db

import (
	"context"
	"database/sql"

	"labeler/internal/question"
)

// LatestActions returns the id, kind and key of up to n of a person's actions, newest first.
func (d *DB) LatestActions(ctx context.Context, person question.PersonID, n int) (actions []Action, err error) {
	err = eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		action := Action{Person: person}
		err := rows.Scan(&action.ID, &action.Kind, &action.Key)
		actions = append(actions, action)
		return err
	}, `SELECT id, kind, COALESCE(key, '') FROM actions WHERE person_id = ? ORDER BY id DESC LIMIT ?`, person, n)
	return actions, err
}
