package db

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"labeler/internal/schema"
)

// Position marks how much of a project's labels, questions and settings a reader has seen.
type Position struct {
	Label    schema.LabelID
	Revision int64
}

// Changes is what has been stored since a Position, by this process or another.
type Changes struct {
	Position Position
	Labels   []schema.Label
	// Revised says that the questions or the settings changed. Only then are they filled in.
	Revised   bool
	Questions schema.Questions
	Settings  schema.Settings
}

// ChangesSince reads, from one consistent view, all that followed a position.
// The zero Position reads everything.
func (d *DB) ChangesSince(ctx context.Context, since Position) (Changes, error) {
	changes := Changes{Position: since}
	// A context that can end costs a goroutine a statement, and this runs after every label.
	ctx = context.WithoutCancel(ctx)
	tx, err := d.Read.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return changes, err
	}
	defer func() { _ = tx.Rollback() }()

	err = tx.QueryRowContext(ctx, `SELECT COALESCE(SUM(revision), 0) FROM documents WHERE name IN (?, ?)`,
		questionsDocument, settingsDocument).Scan(&changes.Position.Revision)
	if err != nil {
		return changes, err
	}
	if changes.Revised = changes.Position.Revision != since.Revision; changes.Revised {
		if changes.Questions, err = readDocument[schema.Questions](ctx, tx, questionsDocument); err != nil {
			return changes, err
		}
		if changes.Settings, err = readDocument[schema.Settings](ctx, tx, settingsDocument); err != nil {
			return changes, err
		}
	}
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		label, err := scanLabel(rows)
		changes.Labels, changes.Position.Label = append(changes.Labels, label), label.ID
		return err
	}, `SELECT id, action_id, image_id, person_id, at, purpose, settles, unnameable, answers
		FROM labels WHERE id > ? ORDER BY id`, since.Label)
	return changes, err
}

func scanLabel(rows *sql.Rows) (l schema.Label, err error) {
	var at int64
	var answers sql.RawBytes
	// Scanning into plain types avoids reflection.
	err = rows.Scan((*int64)(&l.ID), (*int64)(&l.Action), (*int64)(&l.Image), (*int64)(&l.Person), &at,
		(*string)(&l.Purpose), &l.Settles, &l.Unnameable, &answers)
	if err != nil {
		return l, err
	}
	l.At = time.UnixMilli(at).UTC()
	if err := json.Unmarshal(answers, &l.Answers); err != nil {
		return l, fmt.Errorf("label %d: %w", l.ID, err)
	}
	return l, nil
}
