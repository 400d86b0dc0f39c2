package db

import (
	"context"
	"database/sql"
	"time"

	"labeler/internal/question"
)

// Import is the labels of a file, whose annotators are known by name.
type Import struct {
	// Person is who imports. If it is 0, that is the person named Fallback.
	Person   question.PersonID
	Fallback string
	At       time.Time
	// Questions are those that the file was read against, and the same with all that it adds.
	Questions QuestionChange
	// The Person of each label is a position in Annotators.
	Labels     []question.Label
	Annotators []string
}

// StoreImport changes the questions, adds the annotators who are new and stores
// the labels as one action, all or nothing. With no labels it stores no action.
//
// Other writers wait only while SQLite copies the rows: they are first put in a
// temporary table, which takes no lock, on a connection that nobody else needs.
func (d *DB) StoreImport(ctx context.Context, imported Import) (id question.ActionID, err error) {
	own, err := connectWriter(d.path)
	if err != nil {
		return 0, err
	}
	defer own.Close()
	if err := stage(ctx, own, imported.Labels); err != nil {
		return 0, explain(err)
	}
	err = transact(ctx, own, func(tx *sql.Tx) error {
		if err := changeQuestions(ctx, tx, imported.Questions.apply); err != nil || len(imported.Labels) == 0 {
			return err
		}
		id, err = publish(ctx, tx, imported)
		return err
	})
	return id, err
}

func stage(ctx context.Context, own *sql.DB, labels []question.Label) error {
	// Any other kind of transaction would begin by locking the project.
	tx, err := own.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	_, err = tx.ExecContext(ctx, `
		CREATE TEMP TABLE staged (`+labelColumns+`);
		CREATE TEMP TABLE annotators (position INTEGER PRIMARY KEY, id)`)
	if err != nil {
		return err
	}
	if err := insertLabels(ctx, tx, "staged", 0, labels); err != nil {
		return err
	}
	return tx.Commit()
}

// publish stores the staged labels.
func publish(ctx context.Context, tx *sql.Tx, imported Import) (question.ActionID, error) {
	for position, name := range imported.Annotators {
		person, err := ensurePerson(ctx, tx, name)
		if err != nil {
			return 0, err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO annotators VALUES (?, ?)`, position, person.ID); err != nil {
			return 0, err
		}
	}
	action := Action{Person: imported.Person, Kind: question.ByImport, At: imported.At}
	if !imported.Questions.Before.Equal(imported.Questions.After) {
		action.Questions = &imported.Questions
	}
	if action.Person == 0 {
		person, err := ensurePerson(ctx, tx, imported.Fallback)
		if err != nil {
			return 0, err
		}
		action.Person = person.ID
	}
	id, err := insertAction(ctx, tx, action)
	if err != nil {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO labels (`+labelColumns+`)
		SELECT ?, image_id, (SELECT id FROM annotators WHERE position = person_id), at, purpose, settles, unnameable, answers,
			replaces_all, withdraws, undoes
		FROM staged ORDER BY rowid`, id)
	return id, err
}
