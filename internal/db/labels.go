package db

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"labeler/internal/question"
)

// labelsPerInsert spreads the cost of a statement over many rows of an import.
const labelsPerInsert = 16

const (
	labelColumns = `action_id, image_id, person_id, at, purpose, settles, unnameable, answers, replaces_all, withdraws, undoes`
	labelValues  = `(?,?,?,?,?,?,?,?,?,?,?)`
)

// Entry is an action with its labels.
type Entry struct {
	Action Action
	Labels []question.Label
}

// Append stores labels as one action and returns its id. If the person already has an
// action with that key, it stores nothing and returns that action's id.
func (d *DB) Append(ctx context.Context, action Action, labels []question.Label) (question.ActionID, error) {
	ids, err := d.AppendAll(ctx, []Entry{{action, labels}})
	if err != nil {
		return 0, err
	}
	return ids[0], nil
}

// AppendAll is Append for several actions, all or none, for the cost of one sync.
func (d *DB) AppendAll(ctx context.Context, entries []Entry) ([]question.ActionID, error) {
	ids := make([]question.ActionID, len(entries))
	return ids, d.write(ctx, func(tx *sql.Tx) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			ids[i], err = appendAction(ctx, tx, entries[i].Action, entries[i].Labels)
		}
		return err
	})
}

func appendAction(ctx context.Context, tx *sql.Tx, action Action, labels []question.Label) (question.ActionID, error) {
	id, err := insertAction(ctx, tx, action)
	if errors.Is(err, sql.ErrNoRows) {
		return actionWithKey(ctx, tx, action.Person, action.Key)
	}
	if err != nil {
		return 0, err
	}
	if action.Questions != nil {
		if err := replaceQuestions(ctx, tx, *action.Questions); err != nil {
			return 0, err
		}
	}
	return cmp.Or(action.Repeats, id), insertLabels(ctx, tx, "labels", id, labels)
}

func insertLabels(ctx context.Context, tx *sql.Tx, table string, action question.ActionID, labels []question.Label) error {
	if len(labels) == 0 {
		return nil
	}
	perInsert := min(len(labels), labelsPerInsert)
	insert, err := tx.PrepareContext(ctx,
		`INSERT INTO `+table+` (`+labelColumns+`) VALUES `+labelValues+strings.Repeat(","+labelValues, perInsert-1))
	if err != nil {
		return err
	}
	defer insert.Close()
	var values []any
	for ; len(labels) >= perInsert; labels = labels[perInsert:] {
		values = values[:0]
		for _, label := range labels[:perInsert] {
			if values, err = appendLabelValues(values, action, label); err != nil {
				return err
			}
		}
		// A context that can end costs the driver a goroutine a statement; the transaction already watches it.
		if _, err := insert.ExecContext(context.WithoutCancel(ctx), values...); err != nil {
			return err
		}
	}
	return insertLabels(ctx, tx, table, action, labels)
}

// appendLabelValues appends a value for each of labelColumns.
func appendLabelValues(values []any, action question.ActionID, l question.Label) ([]any, error) {
	answers, err := json.Marshal(l.Answers)
	if err != nil {
		return nil, err
	}
	withdraws, err := jsonOrNull(l.Withdraws, len(l.Withdraws) > 0)
	return append(values, int64(action), int64(l.Image), int64(l.Person), l.At.UnixMilli(), string(l.Purpose),
		l.Settles, l.Unnameable, string(answers), l.ReplacesAll, withdraws, int64(l.Undoes)), err
}

func jsonOrNull(value any, present bool) (any, error) {
	if !present {
		return nil, nil
	}
	text, err := json.Marshal(value)
	return string(text), err
}
