package db

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"labeler/internal/cores"
	"labeler/internal/question"
)

// labelsPerQuery is one core's share at a time of a long run of labels.
const labelsPerQuery = 4096

// Position marks how much of a project's labels, questions and settings a reader has seen.
type Position struct {
	Label    question.LabelID
	Turn     int64
	Revision int64
}

// Changes is what has been stored since a Position, by this process or another.
type Changes struct {
	Position Position
	Labels   []question.Label
	// Turns apply to these labels and to those read before, as far as their LastLabel.
	Turns []question.Turn
	// Revised says that the questions or the settings changed. Only then are they filled in.
	Revised   bool
	Questions question.Questions
	Settings  question.Settings
}

// ChangesSince reads, as of one moment, all that followed a position.
// The zero Position reads everything.
func (d *DB) ChangesSince(ctx context.Context, since Position) (Changes, error) {
	// A context that can end costs a goroutine a statement, and this runs after every label.
	ctx = context.WithoutCancel(ctx)
	changes, err := d.changesWithoutLabels(ctx, since)
	if err != nil || changes.Position.Label <= since.Label {
		return changes, err
	}
	// Labels are never changed or deleted, so their ids have no gaps and they need no transaction.
	changes.Labels = make([]question.Label, changes.Position.Label-since.Label)
	if len(changes.Labels) <= labelsPerQuery {
		return changes, d.readLabels(ctx, since.Label+1, changes.Labels)
	}
	var queries errgroup.Group
	queries.SetLimit(cores.Count())
	next := since.Label + 1
	for part := range slices.Chunk(changes.Labels, labelsPerQuery) {
		first := next
		queries.Go(func() error { return d.readLabels(ctx, first, part) })
		next += labelsPerQuery
	}
	return changes, queries.Wait()
}

func (d *DB) changesWithoutLabels(ctx context.Context, since Position) (changes Changes, err error) {
	tx, err := d.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return changes, err
	}
	defer func() { _ = tx.Rollback() }()
	err = tx.QueryRowContext(ctx, `SELECT (SELECT COALESCE(MAX(id), 0) FROM labels), (SELECT COALESCE(MAX(id), 0) FROM turns),
		COALESCE(SUM(revision), 0) FROM documents WHERE name IN (?, ?)`,
		questionsDocument, settingsDocument).Scan(&changes.Position.Label, &changes.Position.Turn, &changes.Position.Revision)
	if err == nil && changes.Position.Turn > since.Turn {
		changes.Turns, err = readTurns(ctx, tx, since.Turn)
	}
	if changes.Revised = changes.Position.Revision != since.Revision; err != nil || !changes.Revised {
		return changes, err
	}
	if changes.Questions, err = readDocument[question.Questions](ctx, tx, questionsDocument); err != nil {
		return changes, err
	}
	changes.Settings, err = readDocument[question.Settings](ctx, tx, settingsDocument)
	return changes, err
}

// readLabels fills labels with those from the id first on.
func (d *DB) readLabels(ctx context.Context, first question.LabelID, labels []question.Label) error {
	var l question.Label
	var at int64
	var answers, withdraws sql.RawBytes
	// Scanning into plain types avoids reflection.
	columns := []any{
		(*int64)(&l.ID), (*int64)(&l.Action), (*int64)(&l.Image), (*int64)(&l.Person), &at,
		(*string)(&l.Purpose), &l.Settles, &l.Unnameable, &answers, &l.ReplacesAll, &withdraws, (*int64)(&l.Undoes),
	}
	return eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		l.At = time.UnixMilli(at).UTC()
		l.Answers = nil
		l.Withdraws = nil
		err := json.Unmarshal(answers, &l.Answers)
		if err == nil && withdraws != nil {
			err = json.Unmarshal(withdraws, &l.Withdraws)
		}
		if err != nil {
			return fmt.Errorf("label %d: %w", l.ID, err)
		}
		labels[l.ID-first] = l
		return nil
	}, `SELECT id, `+labelColumns+` FROM labels WHERE id >= ? AND id < ?`, first, int(first)+len(labels))
}
