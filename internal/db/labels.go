package db

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"labeler/internal/question"
)

// labelsPerInsert spreads the cost of a statement over many rows of an import.
const labelsPerInsert = 16

const labelColumns = `action_id, image_id, person_id, at, purpose, settles, unnameable, answers`

// Action is one thing that a person did, and that stored labels.
type Action struct {
	ID     question.ActionID
	Person question.PersonID
	Kind   question.ActionKind
	// Key, if set, is unique among the person's actions, so that a repeated request stores nothing.
	Key string
	At  time.Time
}

// Append stores labels as one action and returns its id. If the person already
// has an action with that key, it stores nothing and returns that action's id.
func (d *DB) Append(ctx context.Context, action Action, labels []question.Label) (id question.ActionID, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		id, err = appendAction(ctx, tx, action, labels)
		return err
	})
	return id, err
}

// insertAction returns sql.ErrNoRows if the person has used the action's key before.
func insertAction(ctx context.Context, tx *sql.Tx, action Action) (id question.ActionID, err error) {
	err = tx.QueryRowContext(ctx,
		`INSERT INTO actions (person_id, kind, key, at) VALUES (?, ?, NULLIF(?, ''), ?) ON CONFLICT DO NOTHING RETURNING id`,
		action.Person, action.Kind, action.Key, action.At.UnixMilli()).Scan(&id)
	return id, err
}

func appendAction(ctx context.Context, tx *sql.Tx, action Action, labels []question.Label) (question.ActionID, error) {
	id, err := insertAction(ctx, tx, action)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.QueryRowContext(ctx, `SELECT id FROM actions WHERE person_id = ? AND key = ?`, action.Person, action.Key).Scan(&id)
		return id, err
	}
	if err != nil {
		return 0, err
	}
	return id, insertLabels(ctx, tx, "labels", id, labels)
}

func insertLabels(ctx context.Context, tx *sql.Tx, table string, action question.ActionID, labels []question.Label) error {
	if len(labels) == 0 {
		return nil
	}
	perInsert := min(len(labels), labelsPerInsert)
	insert, err := tx.PrepareContext(ctx,
		`INSERT INTO `+table+` (`+labelColumns+`) VALUES (?,?,?,?,?,?,?,?)`+strings.Repeat(",(?,?,?,?,?,?,?,?)", perInsert-1))
	if err != nil {
		return err
	}
	defer insert.Close()
	var values []any
	for ; len(labels) >= perInsert; labels = labels[perInsert:] {
		values = values[:0]
		for _, l := range labels[:perInsert] {
			answers, err := json.Marshal(l.Answers)
			if err != nil {
				return err
			}
			values = append(values, int64(action), int64(l.Image), int64(l.Person), l.At.UnixMilli(),
				string(l.Purpose), l.Settles, l.Unnameable, string(answers))
		}
		// A context that can end costs the driver a goroutine a statement; the transaction already watches it.
		if _, err := insert.ExecContext(context.WithoutCancel(ctx), values...); err != nil {
			return err
		}
	}
	return insertLabels(ctx, tx, table, action, labels)
}

// Action returns the action with that id.
func (d *DB) Action(ctx context.Context, id question.ActionID) (Action, error) {
	action := Action{ID: id}
	var at int64
	err := d.readers.QueryRowContext(ctx, `SELECT person_id, kind, COALESCE(key, ''), at FROM actions WHERE id = ?`, id).
		Scan(&action.Person, &action.Kind, &action.Key, &at)
	if errors.Is(err, sql.ErrNoRows) {
		return action, question.Errorf(question.NotFound, "there is no action %d", id)
	}
	action.At = time.UnixMilli(at).UTC()
	return action, err
}
