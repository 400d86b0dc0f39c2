package db

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"labeler/internal/question"
)

// Action is one thing that a person did, and that stored labels.
type Action struct {
	ID     question.ActionID
	Person question.PersonID
	Kind   question.ActionKind
	// Key, if set, is unique among the person's actions, so that a repeated request stores nothing.
	Key string
	At  time.Time
	// Undoes is the action that this one switches off or, if it is off, on again.
	Undoes question.ActionID
	// Repeats is the action that this one says again, and for which its key then stands.
	Repeats question.ActionID
	// Questions is set if the action changes them.
	Questions *QuestionChange
}

// insertAction returns sql.ErrNoRows if the person has used the action's key before.
func insertAction(ctx context.Context, tx *sql.Tx, action Action) (id question.ActionID, err error) {
	questions, err := jsonOrNull(action.Questions, action.Questions != nil)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRowContext(ctx, `
		INSERT INTO actions (person_id, kind, key, at, undoes, repeats, questions)
		VALUES (?, ?, NULLIF(?, ''), ?, NULLIF(?, 0), NULLIF(?, 0), ?) ON CONFLICT DO NOTHING RETURNING id`,
		action.Person, action.Kind, action.Key, action.At.UnixMilli(), action.Undoes, action.Repeats, questions).Scan(&id)
	return id, err
}

// ActionWithKey returns the action for which one of a person's keys stands, or 0.
func (d *DB) ActionWithKey(ctx context.Context, person question.PersonID, key string) (question.ActionID, error) {
	return actionWithKey(ctx, d.readers, person, key)
}

func actionWithKey(ctx context.Context, from querier, person question.PersonID, key string) (id question.ActionID, err error) {
	err = from.QueryRowContext(ctx, `SELECT COALESCE(repeats, id) FROM actions WHERE person_id = ? AND key = ?`, person, key).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

// Action returns the action with that id.
func (d *DB) Action(ctx context.Context, id question.ActionID) (Action, error) {
	found, err := d.actions(ctx, `id = ?`, id)
	if err != nil {
		return Action{}, err
	}
	if len(found) == 0 {
		return Action{}, question.Errorf(question.NotFound, "there is no action %d", id)
	}
	return found[0], nil
}

// UndosOf returns the actions that have switched an action off and on again in turn, oldest first.
func (d *DB) UndosOf(ctx context.Context, id question.ActionID) ([]Action, error) {
	return d.actions(ctx, `undoes = ? ORDER BY id`, id)
}

// QuestionUndosAfter returns the undos of imports that changed the questions, from after an action on.
func (d *DB) QuestionUndosAfter(ctx context.Context, id question.ActionID) ([]Action, error) {
	return d.actions(ctx, `id > ? AND undoes IS NOT NULL AND questions IS NOT NULL ORDER BY id`, id)
}

// LatestLabelling returns up to n of a person's actions, newest first, leaving out imports, bulk work, undos and repeats.
func (d *DB) LatestLabelling(ctx context.Context, person question.PersonID, n int) ([]Action, error) {
	// Format version 1 marked an undone action only by the key of its undo.
	return d.actions(ctx, `
		person_id = ? AND kind NOT IN (?, ?, ?) AND repeats IS NULL
		AND NOT EXISTS (SELECT 1 FROM actions AS undo WHERE undo.person_id = actions.person_id AND undo.key = 'undo ' || actions.id)
		ORDER BY id DESC LIMIT ?`, person, question.ByImport, question.InBulk, question.ByUndo, n)
}

// ImportIDs returns the set of the actions that were imports.
func (d *DB) ImportIDs(ctx context.Context) (map[question.ActionID]bool, error) {
	ids := map[question.ActionID]bool{}
	return ids, eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		var id question.ActionID
		err := rows.Scan(&id)
		ids[id] = true
		return err
	}, `SELECT id FROM actions WHERE kind = ?`, question.ByImport)
}

func (d *DB) actions(ctx context.Context, where string, args ...any) (actions []Action, err error) {
	err = eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		var a Action
		var at int64
		var questions sql.RawBytes
		if err := rows.Scan(&a.ID, &a.Person, &a.Kind, &a.Key, &at, &a.Undoes, &a.Repeats, &questions); err != nil {
			return err
		}
		a.At = time.UnixMilli(at).UTC()
		if err := json.Unmarshal(questions, &a.Questions); err != nil {
			return err
		}
		actions = append(actions, a)
		return nil
	}, `SELECT id, person_id, kind, COALESCE(key, ''), at, COALESCE(undoes, 0), COALESCE(repeats, 0), COALESCE(questions, 'null')
		FROM actions WHERE `+where, args...)
	return actions, err
}
